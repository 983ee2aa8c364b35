// An accumulator CPU that never rests, painting a frame buffer of 32 by 32 cells.
module top(
    input clk, input [3:0] sw, output reg [3:0] led,
    output reg [2:0] red, green, blue, output reg hsync, vsync
);
  reg [9:0] x = 0, y = 0;
  always @(posedge clk)
    if (x == 799) begin
      x <= 0;
      y <= y == 524 ? 0 : y + 1;
    end else x <= x + 1;
  wire visible = x < 640 && y < 480;

  localparam LOAD = 0, STORE = 1, SET = 2, ADD = 3, SUB = 4, AND = 5, XOR = 6, SHIFT = 7,
      JUMP = 8, IF_ZERO = 9, IF_NOT_ZERO = 10, IF_CARRY = 11, IN = 12, OUT = 13, ROW = 14, PLOT = 15;
  function [11:0] op(input [3:0] code, input [7:0] operand);
    op = {code, operand};
  endfunction

  // Words 0 to 4 are the column, the row, the time, 1 and 31.
  reg [11:0] code [0:255];
  reg [7:0] data [0:255];
  reg [2:0] screen [0:1023];
  initial begin
    code[0] = op(SET, 1); code[1] = op(STORE, 3); code[2] = op(SET, 31);
    code[3] = op(STORE, 4); code[4] = op(LOAD, 1); code[5] = op(ROW, 0);
    code[6] = op(LOAD, 0); code[7] = op(XOR, 1); code[8] = op(ADD, 2);
    code[9] = op(SHIFT, 0); code[10] = op(IF_CARRY, 13); code[11] = op(SUB, 1);
    code[12] = op(SHIFT, 0); code[13] = op(PLOT, 0); code[14] = op(LOAD, 0);
    code[15] = op(ADD, 3); code[16] = op(AND, 4); code[17] = op(STORE, 0);
    code[18] = op(IF_NOT_ZERO, 6); code[19] = op(LOAD, 1); code[20] = op(ADD, 3);
    code[21] = op(AND, 4); code[22] = op(STORE, 1); code[23] = op(IF_NOT_ZERO, 4);
    code[24] = op(IN, 0); code[25] = op(IF_ZERO, 27); code[26] = op(OUT, 0);
    code[27] = op(ADD, 2); code[28] = op(ADD, 3); code[29] = op(STORE, 2);
    code[30] = op(JUMP, 0);
  end

  localparam FETCH = 0, READ = 1, EXECUTE = 2;
  reg [1:0] state = FETCH;
  reg [7:0] pc = 0, a = 0, word = 0;
  reg [11:0] instruction = 0;
  reg [4:0] row = 0;
  reg carry = 0;
  wire [7:0] operand = instruction[7:0];
  always @(posedge clk)
    case (state)
      FETCH: begin
        instruction <= code[pc];
        pc <= pc + 1;
        state <= READ;
      end
      READ: begin
        word <= data[operand];
        state <= EXECUTE;
      end
      default: begin
        state <= FETCH;
        case (instruction[11:8])
          LOAD: a <= word;
          STORE: data[operand] <= a;
          SET: a <= operand;
          ADD: {carry, a} <= a + word;
          SUB: {carry, a} <= a - word;
          AND: a <= a & word;
          XOR: a <= a ^ word;
          SHIFT: {a, carry} <= a;
          JUMP: pc <= operand;
          IF_ZERO: if (a == 0) pc <= operand;
          IF_NOT_ZERO: if (a != 0) pc <= operand;
          IF_CARRY: if (carry) pc <= operand;
          IN: a <= sw;
          OUT: led <= a[3:0];
          ROW: row <= a[4:0];
          PLOT: screen[{row, word[4:0]}] <= a[2:0];
        endcase
      end
    endcase

  reg [2:0] dot = 0;
  reg shown = 0;
  always @(posedge clk) begin
    dot <= screen[{y[7:3], x[7:3]}];
    shown <= visible && x[9:8] == 1 && y < 256;
    red <= shown && dot[2] ? 7 : 0;
    green <= shown && dot[1] ? 7 : 0;
    blue <= shown && dot[0] ? 7 : 0;
    hsync <= !(x >= 656 && x < 752);
    vsync <= !(y >= 490 && y < 492);
  end
endmodule
