// A road to cross: twelve cars and a player, each compared with the beam.
module timer #(parameter PERIOD = 100000) (input clk, output tick);
  reg [17:0] count = 0;
  assign tick = count >= PERIOD;
  always @(posedge clk) count <= tick ? 0 : count + 1;
endmodule

module car #(parameter START = 0, ROW = 0, LEFTWARD = 0) (
    input clk, tick, input [9:0] x, y, output here
);
  reg [9:0] left = START;
  always @(posedge clk)
    if (tick) begin
      if (LEFTWARD) left <= left == 0 ? 639 : left - 1;
      else left <= left == 639 ? 0 : left + 1;
    end
  assign here = x >= left && x < left + 10'd48 && y[9:5] == ROW && y[4:0] >= 4 && y[4:0] < 28;
endmodule

module top(
    input clk, input [3:0] sw, output reg [3:0] led,
    output reg [2:0] red, green, blue, output hsync, vsync
);
  reg [9:0] x = 0, y = 0;
  always @(posedge clk)
    if (x == 799) begin
      x <= 0;
      y <= y == 524 ? 0 : y + 1;
    end else x <= x + 1;
  wire visible = x < 640 && y < 480;
  assign hsync = !(x >= 656 && x < 752);
  assign vsync = !(y >= 490 && y < 492);

  wire [11:0] cars;
  wire [2:0] ticks;
  genvar i;
  for (i = 0; i < 3; i = i + 1) begin : pace
    timer #(110000 + i * 70000) timer(clk, ticks[i]);
  end
  for (i = 0; i < 12; i = i + 1) begin : lane
    car #(i * 173 % 640, i + 1 + i / 6, i / 6) car(clk, ticks[i % 3], x, y, cars[i]);
  end

  reg [9:0] player_x = 304, player_y = 452;
  reg hit = 0;
  wire player = x >= player_x && x < player_x + 10'd24 && y >= player_y && y < player_y + 10'd24;
  always @(posedge clk) begin
    if (player && cars != 0) hit <= 1;
    if (x == 0 && y == 480) begin
      hit <= 0;
      if (hit || player_y < 4) begin
        player_y <= 452;
        led <= hit ? 0 : led + 1;
      end
      else if (sw[0] || sw[3]) player_y <= player_y - 2;
      else if (sw[1] && player_x > 0) player_x <= player_x - 2;
      else if (sw[2] && player_x < 616) player_x <= player_x + 2;
    end
  end

  always @(posedge clk)
    if (!visible) {red, green, blue} <= 0;
    else if (player) {red, green, blue} <= 9'o272;
    else if (cars[0] || cars[3] || cars[6] || cars[9]) {red, green, blue} <= 9'o711;
    else if (cars[1] || cars[4] || cars[7] || cars[10]) {red, green, blue} <= 9'o761;
    else if (cars[2] || cars[5] || cars[8] || cars[11]) {red, green, blue} <= 9'o247;
    else if (y < 32 || y >= 448 || y / 32 == 7) {red, green, blue} <= x % 8 == y % 8 ? 9'o151 : 9'o030;
    else if (y % 32 == 0 && x % 32 < 16) {red, green, blue} <= 9'o777;
    else {red, green, blue} <= 9'o111;
endmodule
