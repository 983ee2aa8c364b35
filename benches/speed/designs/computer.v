// A stack CPU that fills a tile map and moves two sprites, over a bus.
module stack_cpu(input clk, output reg [11:0] address = 0, output reg [15:0] out = 0,
                 output reg write = 0, input [15:0] in);
  localparam PUSH = 'h0000, JUMP = 'h1000, UNLESS = 'h2000, FETCH = 'h3000, STORE = 'h4000,
      DUP = 'h5000, SWAP = 'h6000, OVER = 'h7000, ADD = 'h8000, AND = 'h9000, XOR = 'ha000,
      HALVE = 'hb000, DROP = 'hc000;
  reg [15:0] code [0:255];
  initial begin
    code[0] = PUSH | 0; code[1] = DUP; code[2] = DUP; code[3] = PUSH | 'h3f0;
    code[4] = FETCH; code[5] = ADD; code[6] = HALVE; code[7] = OVER;
    code[8] = XOR; code[9] = SWAP; code[10] = PUSH | 'h400; code[11] = ADD;
    code[12] = STORE; code[13] = PUSH | 1; code[14] = ADD; code[15] = PUSH | 'h1ff;
    code[16] = AND; code[17] = DUP; code[18] = UNLESS | 20; code[19] = JUMP | 1;
    code[20] = PUSH | 'h808; code[21] = FETCH; code[22] = PUSH | 16; code[23] = AND;
    code[24] = UNLESS | 20; code[25] = PUSH | 'h3f0; code[26] = FETCH; code[27] = PUSH | 'h808;
    code[28] = FETCH; code[29] = PUSH | 15; code[30] = AND; code[31] = ADD;
    code[32] = PUSH | 1; code[33] = ADD; code[34] = DUP; code[35] = PUSH | 'h3f0;
    code[36] = STORE; code[37] = DUP; code[38] = PUSH | 'h800; code[39] = STORE;
    code[40] = DUP; code[41] = HALVE; code[42] = PUSH | 'h801; code[43] = STORE;
    code[44] = DUP; code[45] = PUSH | 'h155; code[46] = XOR; code[47] = PUSH | 'h802;
    code[48] = STORE; code[49] = PUSH | 'h803; code[50] = STORE; code[51] = JUMP | 1;
  end

  reg [15:0] stack [0:15];
  reg [15:0] instruction = 0, top = 0, second = 0;
  reg [7:0] pc = 0;
  reg [3:0] depth = 0;
  reg [2:0] state = 0;
  wire [3:0] above = depth + 1;
  always @(posedge clk) begin
    write <= 0;
    second <= stack[depth];
    case (state)
      0: begin instruction <= code[pc]; pc <= pc + 1; state <= 1; end
      1: begin
        state <= 0;
        case (instruction & 'hf000)
          PUSH: begin stack[above] <= top; depth <= above; top <= instruction[11:0]; end
          JUMP: pc <= instruction[7:0];
          UNLESS: begin if (top == 0) pc <= instruction[7:0]; top <= second; depth <= depth - 1; end
          FETCH: begin address <= top[11:0]; state <= 2; end
          STORE: begin address <= top[11:0]; out <= second; write <= 1; depth <= depth - 1; state <= 4; end
          DUP: begin stack[above] <= top; depth <= above; end
          SWAP: begin stack[depth] <= top; top <= second; end
          OVER: begin stack[above] <= top; depth <= above; top <= second; end
          ADD: begin top <= top + second; depth <= depth - 1; end
          AND: begin top <= top & second; depth <= depth - 1; end
          XOR: begin top <= top ^ second; depth <= depth - 1; end
          HALVE: top <= top >> 1;
          DROP: begin top <= second; depth <= depth - 1; end
        endcase
      end
      2: state <= 3;
      3: begin top <= in; state <= 0; end
      4: state <= 5;
      default: begin top <= second; depth <= depth - 1; state <= 0; end
    endcase
  end
endmodule

module top(
    input clk, input [3:0] sw, output [3:0] led,
    output reg [2:0] red, green, blue, output reg hsync, vsync
);
  reg [9:0] x = 0, y = 0;
  always @(posedge clk)
    if (x == 799) begin
      x <= 0;
      y <= y == 524 ? 0 : y + 1;
    end else x <= x + 1;
  wire visible = x < 640 && y < 480;

  // 000 is memory, 400 the tile map, 800 to 803 the sprites and 808 the switches and blanking.
  wire [11:0] address;
  wire [15:0] out;
  wire write;
  reg [15:0] ram [0:1023], word = 0;
  reg [3:0] map [0:511];
  reg [8:0] ring_x = 0, ring_y = 0, box_x = 0, box_y = 0;
  stack_cpu cpu(clk, address, out, write, address[11] ? {11'b0, y >= 480, sw} : word);
  always @(posedge clk) begin
    word <= ram[address[9:0]];
    if (write)
      case (address[11:10])
        0: ram[address[9:0]] <= out;
        1: map[address[8:0]] <= out[3:0];
        2: case (address[1:0])
          0: ring_x <= out[8:0];
          1: ring_y <= out[8:0];
          2: box_x <= out[8:0];
          3: box_y <= out[8:0];
        endcase
      endcase
  end
  assign led = ring_x[8:5];

  reg [7:0] shapes [0:127];
  integer i;
  initial for (i = 0; i < 128; i = i + 1) shapes[i] = (i / 8 * 17) ^ (1 << i % 8) ^ (i % 8 == 7 ? 255 : 0);

  reg [3:0] tile = 0;
  reg [7:0] shape = 0;
  wire [9:0] ring_column = x - ring_x, ring_row = y - ring_y, box_column = x - box_x, box_row = y - box_y;
  wire [7:0] ring_bits = ring_row[4:2] == 0 || ring_row[4:2] == 7 ? 8'h3c : 8'hc3;
  always @(posedge clk) begin
    tile <= map[{y[8:5], x[9:5]}];
    shape <= shapes[{tile, y[4:2]}];
    if (!visible) {red, green, blue} <= 0;
    else if (ring_column < 32 && ring_row < 32 && ring_bits[ring_column[4:2]]) {red, green, blue} <= 9'o770;
    else if (box_column < 24 && box_row < 24) {red, green, blue} <= 9'o703;
    else {red, green, blue} <= shape[x[4:2]] ? {3'd1, tile[2:0], 3'd5} : 9'o001;
    hsync <= !(x >= 656 && x < 752);
    vsync <= !(y >= 490 && y < 492);
  end
endmodule
