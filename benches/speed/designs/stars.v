// Three layers of stars from shift registers, a ship drawn by counters, and a breathing LED.
module layer #(parameter SEED = 1, DRIFT = 1) (input clk, output lit, output [2:0] glow);
  // Starting again a little before a frame is over makes the stars drift.
  reg [18:0] count = 0;
  reg [20:0] bits = SEED;
  always @(posedge clk)
    if (count == 420000 - DRIFT - 1) begin
      count <= 0;
      bits <= SEED;
    end else begin
      count <= count + 1;
      bits <= {1'b0, bits[20:1]} ^ (bits[0] ? 21'h140000 : 21'h0);
    end
  assign lit = &bits[20:11];
  assign glow = bits[2:0];
endmodule

module ship(input clk, input [9:0] x, y, left, top, output lit);
  reg [15:0] rows [0:7];
  initial begin
    rows[0] = 16'hc000; rows[1] = 16'h7000; rows[2] = 16'h3f80; rows[3] = 16'hfe7c;
    rows[4] = 16'hffff; rows[5] = 16'h3ff0; rows[6] = 16'h7000; rows[7] = 16'hc000;
  end
  wire [9:0] depth = y - top;
  reg [15:0] shifter = 0;
  reg [1:0] repeats = 0;
  always @(posedge clk)
    if (x == left && depth < 32) begin
      shifter <= rows[depth[4:2]];
      repeats <= 0;
    end else if (shifter != 0) begin
      repeats <= repeats + 1;
      if (repeats == 3) shifter <= shifter << 1;
    end
  assign lit = shifter[15];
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

  reg [9:0] ship_x = 120, ship_y = 220;
  reg [7:0] frames = 0;
  always @(posedge clk)
    if (x == 0 && y == 480) begin
      frames <= frames + 1;
      if (sw[0] && ship_y > 8) ship_y <= ship_y - 2;
      if (sw[1] && ship_y < 440) ship_y <= ship_y + 2;
      if (sw[2] && ship_x > 8) ship_x <= ship_x - 2;
      if (sw[3] && ship_x < 560) ship_x <= ship_x + 2;
    end

  reg [17:0] pwm = 0;
  always @(posedge clk) pwm <= pwm + 1;
  assign led = {3'b0, pwm[17:11] < (frames[7] ? ~frames[6:0] : frames[6:0])};

  wire near, middle, far, on_ship;
  wire [2:0] near_glow, middle_glow, far_glow;
  layer #(21'h9a9a9, 4) near_stars(clk, near, near_glow);
  layer #(21'ha9a9a, 2) middle_stars(clk, middle, middle_glow);
  layer #(21'h1c3d5, 1) far_stars(clk, far, far_glow);
  ship ship(clk, x, y, ship_x, ship_y, on_ship);
  always @(posedge clk) begin
    hsync <= !(x >= 656 && x < 752);
    vsync <= !(y >= 490 && y < 492);
    if (x >= 640 || y >= 480) {red, green, blue} <= 0;
    else if (on_ship) {red, green, blue} <= 9'o741;
    else if (near) {red, green, blue} <= {3{near_glow | 3'd4}};
    else if (middle) {red, green, blue} <= {middle_glow, middle_glow, 3'd7};
    else if (far) {red, green, blue} <= {3{far_glow >> 1}};
    else {red, green, blue} <= 0;
  end
endmodule
