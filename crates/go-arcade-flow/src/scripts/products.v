// Spells out products and quotients as rows of adders. Each row is a carry chain, which takes fewer
// cells than Yosys's trees, and synthesis keeps the rows, without which no solver could prove it.

(* techmap_celltype = "$mul" *)
module product (A, B, Y);
    parameter A_SIGNED = 0, B_SIGNED = 0, A_WIDTH = 1, B_WIDTH = 1, Y_WIDTH = 1;
    parameter [A_WIDTH-1:0] _TECHMAP_CONSTMSK_A_ = 0, _TECHMAP_CONSTVAL_A_ = 0;
    parameter [B_WIDTH-1:0] _TECHMAP_CONSTMSK_B_ = 0, _TECHMAP_CONSTVAL_B_ = 0;
    input [A_WIDTH-1:0] A;
    input [B_WIDTH-1:0] B;
    output [Y_WIDTH-1:0] Y;

    // There is a row for each bit of the constant, or else of the narrower operand.
    localparam SIGNED = A_SIGNED && B_SIGNED;
    localparam CONSTANT = &_TECHMAP_CONSTMSK_A_ || &_TECHMAP_CONSTMSK_B_;
    localparam BY_A = CONSTANT ? &_TECHMAP_CONSTMSK_A_ : A_WIDTH < B_WIDTH;
    localparam BITS = BY_A ? A_WIDTH : B_WIDTH;
    localparam ROWS = CONSTANT || BITS > Y_WIDTH ? Y_WIDTH : BITS;
    wire [Y_WIDTH-1:0] a = {{Y_WIDTH{SIGNED && A[A_WIDTH-1]}}, A};
    wire [Y_WIDTH-1:0] b = {{Y_WIDTH{SIGNED && B[B_WIDTH-1]}}, B};
    wire [Y_WIDTH-1:0] step = BY_A ? b : a, factor = BY_A ? a : b;

    // A run of ones in a constant takes two rows: 15 is 16 - 1.
    localparam [Y_WIDTH:0] VALUE = BY_A
        ? {{Y_WIDTH{SIGNED && _TECHMAP_CONSTVAL_A_[A_WIDTH-1]}}, _TECHMAP_CONSTVAL_A_}
        : {{Y_WIDTH{SIGNED && _TECHMAP_CONSTVAL_B_[B_WIDTH-1]}}, _TECHMAP_CONSTVAL_B_};
    localparam [Y_WIDTH:0] TRIPLE = VALUE + (VALUE << 1);
    localparam [Y_WIDTH-1:0] ADDED = (TRIPLE & ~VALUE) >> 1, TAKEN = (VALUE & ~TRIPLE) >> 1;

    // The rows that add come first, so that none starts by negating.
    wire [(2*ROWS+1)*Y_WIDTH-1:0] sums;
    assign sums[Y_WIDTH-1:0] = 0;
    genvar row;
    for (row = 0; row < 2 * ROWS; row = row + 1) begin : rows
        localparam I = row % ROWS, TAKES = row >= ROWS;
        localparam USED = CONSTANT ? (TAKES ? TAKEN[I] : ADDED[I]) : TAKES == (SIGNED && I == BITS - 1);
        localparam FIRST = !TAKES && (CONSTANT ? (ADDED & ~({Y_WIDTH{1'b1}} << I)) == 0 : I == 0);
        wire [Y_WIDTH-1:0] above = sums[row*Y_WIDTH +: Y_WIDTH], below;
        assign sums[(row+1)*Y_WIDTH +: Y_WIDTH] = below;
        if (USED) begin
            wire [Y_WIDTH-1:I] term = CONSTANT || factor[I] ? step : 0;
            wire [Y_WIDTH-1:I] sum_in = above[Y_WIDTH-1:I], sum_out, ignored, carries;
            if (FIRST) assign sum_out = term;
            else \$alu #(
                .A_SIGNED(0), .B_SIGNED(0),
                .A_WIDTH(Y_WIDTH - I), .B_WIDTH(Y_WIDTH - I), .Y_WIDTH(Y_WIDTH - I)
            ) adder (.A(sum_in), .B(term), .CI(TAKES), .BI(TAKES), .Y(sum_out), .X(ignored), .CO(carries));
            if (I == 0) assign below = sum_out;
            else assign below = {sum_out, above[I-1:0]};
        end else assign below = above;
    end
    assign Y = sums[2*ROWS*Y_WIDTH +: Y_WIDTH];
endmodule

// Long division. What remains is never wider than the divisor.
(* techmap_celltype = "$div $mod" *)
module quotient (A, B, Y);
    parameter A_SIGNED = 0, B_SIGNED = 0, A_WIDTH = 1, B_WIDTH = 1, Y_WIDTH = 1;
    parameter _TECHMAP_CELLTYPE_ = "";
    input [A_WIDTH-1:0] A;
    input [B_WIDTH-1:0] B;
    output [Y_WIDTH-1:0] Y;

    wire a_negative = A_SIGNED && A[A_WIDTH-1], b_negative = B_SIGNED && B[B_WIDTH-1];
    wire [A_WIDTH-1:0] dividend = a_negative ? -A : A, whole;
    wire [B_WIDTH-1:0] divisor = b_negative ? -B : B;
    wire [(A_WIDTH+1)*B_WIDTH-1:0] remains;
    assign remains[A_WIDTH*B_WIDTH +: B_WIDTH] = 0;
    genvar i;
    for (i = 0; i < A_WIDTH; i = i + 1) begin : rows
        wire [B_WIDTH:0] sum_in = {remains[(i+1)*B_WIDTH +: B_WIDTH], dividend[i]};
        wire [B_WIDTH+1:0] sum_out = sum_in - divisor;
        assign whole[i] = !sum_out[B_WIDTH+1];
        assign remains[i*B_WIDTH +: B_WIDTH] = whole[i] ? sum_out : sum_in;
    end
    localparam DIVIDES = _TECHMAP_CELLTYPE_ == "$div";
    wire [Y_WIDTH-1:0] size = DIVIDES ? whole : remains[B_WIDTH-1:0];
    assign Y = a_negative ^ (DIVIDES && b_negative) ? -size : size;
endmodule
