// Maps arithmetic to gates where that takes fewer cells than a carry chain, which needs a cell for
// every bit and often one more at each end: comparisons, and sums with a constant.

(* techmap_celltype = "$lt $le $gt $ge" *)
module comparison (A, B, Y);
    parameter A_SIGNED = 0, B_SIGNED = 0, A_WIDTH = 1, B_WIDTH = 1, Y_WIDTH = 1;
    parameter _TECHMAP_CELLTYPE_ = "";
    input [A_WIDTH-1:0] A;
    input [B_WIDTH-1:0] B;
    output [Y_WIDTH-1:0] Y;

    localparam WIDTH = A_WIDTH > B_WIDTH ? A_WIDTH : B_WIDTH;
    localparam SWAPPED = _TECHMAP_CELLTYPE_ == "$gt" || _TECHMAP_CELLTYPE_ == "$le";
    localparam NEGATED = _TECHMAP_CELLTYPE_ == "$ge" || _TECHMAP_CELLTYPE_ == "$le";
    localparam SIGNED = A_SIGNED && B_SIGNED;
    wire _TECHMAP_FAIL_ = A_WIDTH == 0 || B_WIDTH == 0;

    // With its sign inverted, a signed number compares as an unsigned one.
    localparam [WIDTH-1:0] SIGN = SIGNED << WIDTH - 1;
    wire [WIDTH-1:0] a = {{WIDTH{SIGNED && A[A_WIDTH-1]}}, A} ^ SIGN;
    wire [WIDTH-1:0] b = {{WIDTH{SIGNED && B[B_WIDTH-1]}}, B} ^ SIGN;
    wire [WIDTH-1:0] left = SWAPPED ? b : a, right = SWAPPED ? a : b;
    wire [WIDTH:0] less = {~left & right | (~left | right) & less[WIDTH-1:0], 1'b0};
    assign Y = less[WIDTH] ^ NEGATED[0];
endmodule

(* techmap_celltype = "$alu" *)
module sum_with_constant (A, B, CI, BI, X, Y, CO);
    parameter A_SIGNED = 0, B_SIGNED = 0, A_WIDTH = 1, B_WIDTH = 1, Y_WIDTH = 1;
    parameter [A_WIDTH-1:0] _TECHMAP_CONSTMSK_A_ = 0;
    parameter [B_WIDTH-1:0] _TECHMAP_CONSTMSK_B_ = 0;
    input [A_WIDTH-1:0] A;
    input [B_WIDTH-1:0] B;
    input CI, BI;
    output [Y_WIDTH-1:0] X, Y, CO;

    wire _TECHMAP_FAIL_ = A_WIDTH == 0 || B_WIDTH == 0
        || !(&_TECHMAP_CONSTMSK_A_ || &_TECHMAP_CONSTMSK_B_);

    localparam SIGNED = A_SIGNED && B_SIGNED;
    wire [Y_WIDTH-1:0] left = {{Y_WIDTH{SIGNED && A[A_WIDTH-1]}}, A};
    wire [Y_WIDTH-1:0] right = {{Y_WIDTH{SIGNED && B[B_WIDTH-1]}}, B} ^ {Y_WIDTH{BI}};
    wire [Y_WIDTH-1:0] carry_in = {CO, CI};
    assign X = left ^ right;
    assign Y = X ^ carry_in;
    assign CO = left & right | (left | right) & carry_in;
endmodule
