// Squash at 320 pixels a line, on half the clock. The ball moves on vsync, and a switch
// clocks the choice of colours.
module top(
    input clk, input [3:0] sw, output [3:0] led,
    output reg [2:0] red, green, blue, output reg hsync, vsync
);
  reg pixel_clock = 0;
  always @(posedge clk) pixel_clock <= !pixel_clock;

  reg [8:0] x = 0;
  reg [9:0] y = 0;
  always @(posedge pixel_clock) begin
    x <= x == 399 ? 0 : x + 1;
    hsync <= !(x >= 328 && x < 376);
  end
  wire line_clock = x == 399;
  always @(posedge line_clock) y <= y == 524 ? 0 : y + 1;
  always @(posedge pixel_clock) vsync <= !(y >= 490 && y < 492);

  reg [8:0] ball_x = 100, ball_y = 100, bat_y = 200;
  reg rightward = 1, downward = 1;
  reg [3:0] score = 0;
  always @(posedge vsync) begin
    ball_x <= rightward ? ball_x + 1 : ball_x - 1;
    ball_y <= downward ? ball_y + 3 : ball_y - 3;
    if (ball_y < 16) downward <= 1; else if (ball_y > 452) downward <= 0;
    if (ball_x > 306) rightward <= 0;
    else if (ball_x == 14 && ball_y + 12 > bat_y && ball_y < bat_y + 80) begin
      rightward <= 1;
      score <= score + 1;
    end else if (ball_x == 2) begin
      ball_x <= 300;
      score <= 0;
    end
    if (sw[0] && bat_y > 12) bat_y <= bat_y - 4;
    if (sw[1] && bat_y < 388) bat_y <= bat_y + 4;
  end
  assign led = score;

  reg [2:0] theme = 0;
  always @(posedge sw[3]) theme <= theme + 1;

  wire ball = x >= ball_x && x < ball_x + 6 && y >= ball_y && y < ball_y + 12;
  wire bat = x >= 10 && x < 14 && y >= bat_y && y < bat_y + 80;
  wire wall = y < 10 || y >= 470 || x >= 315;
  wire net = x[8:1] == 80 && y[4];
  wire tally = y >= 20 && y < 36 && x[8:3] > 22 && x[8:3] <= 22 + score && x[2];
  always @(posedge pixel_clock)
    if (x >= 320 || y >= 480) {red, green, blue} <= 0;
    else if (ball) {red, green, blue} <= 9'o770;
    else if (bat || tally) {red, green, blue} <= 9'o777;
    else if (wall || net) {red, green, blue} <= x[2] ^ y[3] ? 9'o555 : 9'o444;
    else {red, green, blue} <= {3'b0, 1'b0, theme[2:1], 1'b0, theme[0], 1'b1};
endmodule
