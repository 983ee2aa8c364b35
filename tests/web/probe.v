// Shows every change of its input pins, to the clock, in its picture and its digits.
module top(
  input clock, input [3:0] switches, input ps2_clock, ps2_data, uart, pad_data,
  output hsync, vsync, output [8:0] colour, output [3:0] leds, output [13:0] segments,
  output sound, pad_latch, pad_clock
);
  reg [9:0] x = 0, y = 0;
  reg [23:0] age = 0, history = 0;
  reg [7:0] last = 8'b11110000;
  wire [7:0] pins = {pad_data, uart, ps2_data, ps2_clock, switches};
  always @(posedge clock) begin
    x <= x == 799 ? 0 : x + 1;
    if (x == 799) y <= y == 524 ? 0 : y + 1;
    age <= age + 1;
    last <= pins;
    if (pins != last) history <= history * 5 + age + pins;
  end
  assign hsync = !(x >= 656 && x < 752);
  assign vsync = !(y >= 490 && y < 492);
  assign colour = x < 640 && y < 480 ? x ^ y ^ (y[8] ? history >> 9 : history) : 0;
  assign leds = {age[11:10] == 0, switches[2:0]};
  assign segments = {7'b0100100, switches[3] ? 7'b1111001 : 7'b1000000};
  assign pad_latch = y == 100 && x < 300;
  assign pad_clock = x < 400;
  assign sound = age[15];
endmodule

module wires(input [3:0] switches, output [3:0] leds);
  assign leds = switches;
endmodule
