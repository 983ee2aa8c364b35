//! Verilog text as words.

/// Splits text into comments, string literals, words and single characters.
pub fn tokens(mut text: &str) -> impl Iterator<Item = &str> {
    let in_word = |letter: char| letter.is_alphanumeric() || "_$`".contains(letter);
    std::iter::from_fn(move || {
        let first = text.chars().next()?;
        let end = match text.as_bytes() {
            [b'/', b'/', ..] => text.find('\n'),
            [b'/', b'*', ..] => text.find("*/").map(|end| end + 2),
            [b'"', ..] => string_length(text),
            [b'\\', ..] => text.find(char::is_whitespace),
            _ if in_word(first) => text.find(|letter| !in_word(letter)),
            _ => Some(first.len_utf8()),
        };
        let token;
        (token, text) = text.split_at(end.unwrap_or(text.len()));
        Some(token)
    })
}

/// Of the literal that `text` starts with, quotes included.
fn string_length(text: &str) -> Option<usize> {
    let mut escaped = true;
    let last = text.bytes().position(|byte| {
        let ends = byte == b'\n' || (byte == b'"' && !escaped);
        escaped = byte == b'\\' && !escaped;
        ends
    });
    Some(last? + 1)
}

pub fn is_blank(token: &str) -> bool {
    token.trim().is_empty() || token.starts_with("//") || token.starts_with("/*")
}

/// The tokens that are neither space nor comment.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    tokens(text).filter(|token| !is_blank(token))
}

/// Each word with its line, from 1.
pub fn numbered_words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let numbered = tokens(text).scan(1, |line, token| {
        let start = *line;
        *line += token.matches('\n').count();
        Some((start, token))
    });
    numbered.filter(|(_, token)| !is_blank(token))
}

/// A module as its text shows it, before any macro or parameter is worked out.
#[derive(Clone, Debug)]
pub struct Outline {
    /// The module's name.
    pub name: String,
    /// The words from its name to the first semicolon, which include its ports.
    pub header: Vec<String>,
    /// The words in it that stand as a module's name does in an instance.
    pub uses: Vec<String>,
}

impl Outline {
    /// Of every module in `text`.
    pub fn all(text: &str) -> Vec<Outline> {
        let words = Vec::from_iter(words(text));
        let outline = |part: &[&str]| {
            let part = &part[part.iter().position(|&word| word == "module")? + 1..];
            let name = *part.iter().find(|&&word| word != "automatic")?;
            let (header, body) = part.split_at(part.iter().position(|&word| word == ";")?);
            let is_name =
                |word: &str| word.starts_with(|c: char| c.is_alphabetic() || "_\\".contains(c));
            let uses = body.windows(3).filter(|three| {
                is_name(three[0])
                    && (three[1] == "#" || is_name(three[1]) && matches!(three[2], "(" | "["))
            });
            Some(Outline {
                name: name.to_owned(),
                header: header.iter().map(|&word| word.to_owned()).collect(),
                uses: uses.map(|three| three[0].to_owned()).collect(),
            })
        };
        words
            .split(|&word| word == "endmodule")
            .filter_map(outline)
            .collect()
    }
}
