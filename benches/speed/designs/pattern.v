// Rings and a chequer that drift, worked out afresh for each pixel.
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

  reg [9:0] frame = 0, centre = 320;
  always @(posedge clk)
    if (x == 0 && y == 480) begin
      frame <= frame + 1;
      if (sw[0]) centre <= centre - 1;
      if (sw[1]) centre <= centre + 1;
    end
  assign led = frame[7:4];

  wire [9:0] dx = x > centre ? x - centre : centre - x;
  wire [9:0] dy = y > 240 ? y - 240 : 240 - y;
  wire [15:0] distance = dx[8:1] * dx[8:1] + dy[8:1] * dy[8:1];
  wire [7:0] ring = distance[12:5] - frame[7:0];
  wire [9:0] chequer = (x + frame) ^ (y - frame);

  always @(posedge clk) begin
    hsync <= !(x >= 656 && x < 752);
    vsync <= !(y >= 490 && y < 492);
    if (!visible) {red, green, blue} <= 0;
    else begin
      red <= ring[5] ? ~ring[4:2] : ring[4:2];
      green <= sw[2] ? chequer[6:4] : chequer[5:3] & ring[7:5];
      blue <= dx + dy < 200 ? 7 : chequer[7:5];
    end
  end
endmodule
