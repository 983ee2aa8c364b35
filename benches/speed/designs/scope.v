// A tone generator with an oscilloscope: samples go into a ring in RAM, and are drawn over a grid.
// Kept out of tuning.
module oscillator(input clk, input [1:0] shape, input [11:0] pitch, output reg [7:0] level = 0);
  reg [25:0] phase = 0;
  always @(posedge clk) begin
    phase <= phase + pitch;
    case (shape)
      0: level <= phase[25:18];
      1: level <= phase[25] ? ~phase[24:17] : phase[24:17];
      2: level <= phase[25] ? 8'd224 : 8'd32;
      default: level <= phase[25:23] == 0 ? 8'd224 : 8'd32;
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

  reg [11:0] pitch = 1181;
  reg [1:0] shape = 1;
  reg [3:0] last_sw = 0;
  always @(posedge clk)
    if (x == 0 && y == 480) begin
      last_sw <= sw;
      if (sw[0] && pitch < 4000) pitch <= pitch + 8;
      if (sw[1] && pitch > 200) pitch <= pitch - 8;
      if (sw[2] && !last_sw[2]) shape <= shape + 1;
    end
  assign led = 4'b1 << shape;

  wire [7:0] level;
  oscillator tone(clk, shape, pitch, level);

  reg [7:0] samples [0:511];
  reg [8:0] head = 0, divider = 0;
  integer i;
  initial for (i = 0; i < 512; i = i + 1) samples[i] = 128;
  always @(posedge clk) begin
    divider <= divider == 399 ? 0 : divider + 1;
    if (divider == 0 && !sw[3]) begin
      samples[head] <= level;
      head <= head + 1;
    end
  end

  reg [7:0] sample = 0, previous = 0;
  wire [8:0] column = x - 64;
  always @(posedge clk) begin
    sample <= samples[column];
    previous <= sample;
  end
  wire [9:0] height = 367 - y;
  wire on_tube = x >= 66 && x < 576 && y >= 112 && y < 368;
  wire on_trace = height >= sample && height <= previous || height <= sample && height >= previous;
  always @(posedge clk) begin
    hsync <= !(x >= 656 && x < 752);
    vsync <= !(y >= 490 && y < 492);
    if (x >= 640 || y >= 480) {red, green, blue} <= 0;
    else if (!on_tube) {red, green, blue} <= 9'o222;
    else if (on_trace) {red, green, blue} <= 9'o373;
    else if (x[4:0] == 0 || y[4:0] == 16) {red, green, blue} <= 9'o021;
    else {red, green, blue} <= 0;
  end
endmodule
