// A painter on a board of 28 by 20 tiles of 20 pixels, found by dividing.
module top(
    input clk, input [3:0] sw, output [3:0] led,
    output [2:0] red, green, blue, output hsync, vsync
);
  reg [9:0] x = 0, y = 0;
  always @(posedge clk)
    if (x == 799) begin
      x <= 0;
      y <= y == 524 ? 0 : y + 1;
    end else x <= x + 1;
  wire visible = x < 640 && y < 480;

  reg [1:0] board [0:559];
  integer i;
  initial for (i = 0; i < 560; i = i + 1) board[i] = i % 28 % 5 == 2 && i / 28 % 3 == 1 ? 1 : 0;

  reg [4:0] painter_x = 14, painter_y = 9;
  reg [21:0] timer = 0;
  reg [3:0] steps = 0;
  always @(posedge clk) begin
    timer <= timer + 1;
    if (timer == 2500000) begin
      timer <= 0;
      if (sw != 0) steps <= steps + 1;
      board[painter_y * 28 + painter_x] <= {1'b1, steps[0]};
      if (sw[0] && painter_x > 0) painter_x <= painter_x - 1;
      if (sw[1] && painter_x < 27) painter_x <= painter_x + 1;
      if (sw[2] && painter_y > 0) painter_y <= painter_y - 1;
      if (sw[3] && painter_y < 19) painter_y <= painter_y + 1;
    end
  end
  assign led = steps;

  wire [9:0] board_x = x - 40, board_y = y - 40;
  wire [4:0] column = board_x / 10'd20, row = board_y / 10'd20;
  wire [4:0] across = board_x % 10'd20, down = board_y % 10'd20;
  wire on_board = x >= 40 && x < 600 && y >= 40 && y < 440;

  reg [1:0] tile = 0;
  reg on_painter = 0, on_edge = 0, on_dot = 0, inner = 0, shown = 0, h = 1, v = 1;
  always @(posedge clk) begin
    tile <= board[on_board ? row * 28 + column : 0];
    on_painter <= column == painter_x && row == painter_y;
    on_edge <= across == 0 || down == 0;
    on_dot <= across > 6 && across < 14 && down > 6 && down < 14;
    inner <= on_board;
    shown <= visible;
    h <= !(x >= 656 && x < 752);
    v <= !(y >= 490 && y < 492);
  end

  reg [8:0] colour;
  always @* begin
    case (tile)
      0: colour = on_dot ? 9'o222 : 9'o000;
      1: colour = on_edge ? 9'o310 : 9'o631;
      2: colour = on_edge ? 9'o003 : 9'o137;
      3: colour = on_edge ? 9'o030 : 9'o172;
    endcase
    if (on_painter && !on_dot) colour = 9'o770;
    if (!inner) colour = 9'o113;
    if (!shown) colour = 0;
  end
  assign {red, green, blue, hsync, vsync} = {colour, h, v};
endmodule
