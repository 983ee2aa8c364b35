// A ship among three balls, drawn from `case` tables with a line for each pixel.
module ball_picture(input [3:0] row, column, output reg [8:0] colour);
  always @*
    case (row * 16 + column)
      6: colour = 9'o610; 7: colour = 9'o610; 8: colour = 9'o610; 9: colour = 9'o610;
      20: colour = 9'o743; 21: colour = 9'o743; 22: colour = 9'o743; 23: colour = 9'o610;
      24: colour = 9'o610; 25: colour = 9'o610; 26: colour = 9'o610; 27: colour = 9'o610;
      35: colour = 9'o743; 36: colour = 9'o743; 37: colour = 9'o743; 38: colour = 9'o743;
      39: colour = 9'o743; 40: colour = 9'o743; 41: colour = 9'o610; 42: colour = 9'o610;
      43: colour = 9'o610; 44: colour = 9'o610;
      50: colour = 9'o743; 51: colour = 9'o743; 52: colour = 9'o743; 53: colour = 9'o743;
      54: colour = 9'o743; 55: colour = 9'o743; 56: colour = 9'o743; 57: colour = 9'o610;
      58: colour = 9'o610; 59: colour = 9'o610; 60: colour = 9'o610; 61: colour = 9'o610;
      65: colour = 9'o743; 66: colour = 9'o743; 67: colour = 9'o743; 68: colour = 9'o777;
      69: colour = 9'o777; 70: colour = 9'o777; 71: colour = 9'o743; 72: colour = 9'o743;
      73: colour = 9'o743; 74: colour = 9'o610; 75: colour = 9'o610; 76: colour = 9'o610;
      77: colour = 9'o610; 78: colour = 9'o300;
      81: colour = 9'o743; 82: colour = 9'o743; 83: colour = 9'o743; 84: colour = 9'o777;
      85: colour = 9'o777; 86: colour = 9'o777; 87: colour = 9'o743; 88: colour = 9'o743;
      89: colour = 9'o743; 90: colour = 9'o610; 91: colour = 9'o610; 92: colour = 9'o610;
      93: colour = 9'o610; 94: colour = 9'o300;
      96: colour = 9'o610; 97: colour = 9'o743; 98: colour = 9'o743; 99: colour = 9'o743;
      100: colour = 9'o777; 101: colour = 9'o777; 102: colour = 9'o777; 103: colour = 9'o743;
      104: colour = 9'o743; 105: colour = 9'o743; 106: colour = 9'o610; 107: colour = 9'o610;
      108: colour = 9'o610; 109: colour = 9'o610; 110: colour = 9'o300; 111: colour = 9'o300;
      112: colour = 9'o610; 113: colour = 9'o610; 114: colour = 9'o743; 115: colour = 9'o743;
      116: colour = 9'o743; 117: colour = 9'o743; 118: colour = 9'o743; 119: colour = 9'o743;
      120: colour = 9'o743; 121: colour = 9'o610; 122: colour = 9'o610; 123: colour = 9'o610;
      124: colour = 9'o610; 125: colour = 9'o610; 126: colour = 9'o300; 127: colour = 9'o300;
      128: colour = 9'o610; 129: colour = 9'o610; 130: colour = 9'o743; 131: colour = 9'o743;
      132: colour = 9'o743; 133: colour = 9'o743; 134: colour = 9'o743; 135: colour = 9'o743;
      136: colour = 9'o743; 137: colour = 9'o610; 138: colour = 9'o610; 139: colour = 9'o610;
      140: colour = 9'o610; 141: colour = 9'o300; 142: colour = 9'o300; 143: colour = 9'o300;
      144: colour = 9'o610; 145: colour = 9'o610; 146: colour = 9'o610; 147: colour = 9'o610;
      148: colour = 9'o743; 149: colour = 9'o743; 150: colour = 9'o743; 151: colour = 9'o610;
      152: colour = 9'o610; 153: colour = 9'o610; 154: colour = 9'o610; 155: colour = 9'o610;
      156: colour = 9'o610; 157: colour = 9'o300; 158: colour = 9'o300; 159: colour = 9'o300;
      161: colour = 9'o610; 162: colour = 9'o610; 163: colour = 9'o610; 164: colour = 9'o610;
      165: colour = 9'o610; 166: colour = 9'o610; 167: colour = 9'o610; 168: colour = 9'o610;
      169: colour = 9'o610; 170: colour = 9'o610; 171: colour = 9'o610; 172: colour = 9'o300;
      173: colour = 9'o300; 174: colour = 9'o300;
      177: colour = 9'o610; 178: colour = 9'o610; 179: colour = 9'o610; 180: colour = 9'o610;
      181: colour = 9'o610; 182: colour = 9'o610; 183: colour = 9'o610; 184: colour = 9'o610;
      185: colour = 9'o610; 186: colour = 9'o610; 187: colour = 9'o300; 188: colour = 9'o300;
      189: colour = 9'o300; 190: colour = 9'o300;
      194: colour = 9'o610; 195: colour = 9'o610; 196: colour = 9'o610; 197: colour = 9'o610;
      198: colour = 9'o610; 199: colour = 9'o610; 200: colour = 9'o610; 201: colour = 9'o610;
      202: colour = 9'o300; 203: colour = 9'o300; 204: colour = 9'o300; 205: colour = 9'o300;
      211: colour = 9'o610; 212: colour = 9'o610; 213: colour = 9'o610; 214: colour = 9'o610;
      215: colour = 9'o610; 216: colour = 9'o300; 217: colour = 9'o300; 218: colour = 9'o300;
      219: colour = 9'o300; 220: colour = 9'o300;
      228: colour = 9'o300; 229: colour = 9'o300; 230: colour = 9'o300; 231: colour = 9'o300;
      232: colour = 9'o300; 233: colour = 9'o300; 234: colour = 9'o300; 235: colour = 9'o300;
      246: colour = 9'o300; 247: colour = 9'o300; 248: colour = 9'o300; 249: colour = 9'o300;
      default: colour = 0;
    endcase
endmodule

module ship_picture(input [3:0] row, column, output reg [8:0] colour);
  always @*
    case (row * 16 + column)
      7: colour = 9'o556; 8: colour = 9'o556;
      23: colour = 9'o556; 24: colour = 9'o556;
      38: colour = 9'o556; 39: colour = 9'o556; 40: colour = 9'o556; 41: colour = 9'o556;
      54: colour = 9'o556; 55: colour = 9'o556; 56: colour = 9'o556; 57: colour = 9'o556;
      69: colour = 9'o556; 70: colour = 9'o556; 71: colour = 9'o556; 72: colour = 9'o556;
      73: colour = 9'o556; 74: colour = 9'o556;
      85: colour = 9'o556; 86: colour = 9'o556; 87: colour = 9'o067; 88: colour = 9'o067;
      89: colour = 9'o556; 90: colour = 9'o556;
      100: colour = 9'o225; 101: colour = 9'o556; 102: colour = 9'o556; 103: colour = 9'o067;
      104: colour = 9'o067; 105: colour = 9'o556; 106: colour = 9'o556; 107: colour = 9'o225;
      116: colour = 9'o225; 117: colour = 9'o556; 118: colour = 9'o556; 119: colour = 9'o067;
      120: colour = 9'o067; 121: colour = 9'o556; 122: colour = 9'o556; 123: colour = 9'o225;
      131: colour = 9'o225; 132: colour = 9'o225; 133: colour = 9'o556; 134: colour = 9'o556;
      135: colour = 9'o067; 136: colour = 9'o067; 137: colour = 9'o556; 138: colour = 9'o556;
      139: colour = 9'o225; 140: colour = 9'o225;
      146: colour = 9'o225; 147: colour = 9'o225; 148: colour = 9'o225; 149: colour = 9'o556;
      150: colour = 9'o556; 151: colour = 9'o556; 152: colour = 9'o556; 153: colour = 9'o556;
      154: colour = 9'o556; 155: colour = 9'o225; 156: colour = 9'o225; 157: colour = 9'o225;
      162: colour = 9'o225; 163: colour = 9'o225; 164: colour = 9'o225; 165: colour = 9'o556;
      166: colour = 9'o556; 167: colour = 9'o556; 168: colour = 9'o556; 169: colour = 9'o556;
      170: colour = 9'o556; 171: colour = 9'o225; 172: colour = 9'o225; 173: colour = 9'o225;
      177: colour = 9'o225; 178: colour = 9'o225; 179: colour = 9'o225; 180: colour = 9'o225;
      181: colour = 9'o556; 182: colour = 9'o556; 183: colour = 9'o556; 184: colour = 9'o556;
      185: colour = 9'o556; 186: colour = 9'o556; 187: colour = 9'o225; 188: colour = 9'o225;
      189: colour = 9'o225; 190: colour = 9'o225;
      193: colour = 9'o225; 194: colour = 9'o225; 195: colour = 9'o225; 196: colour = 9'o225;
      197: colour = 9'o556; 198: colour = 9'o556; 199: colour = 9'o556; 200: colour = 9'o556;
      201: colour = 9'o556; 202: colour = 9'o556; 203: colour = 9'o225; 204: colour = 9'o225;
      205: colour = 9'o225; 206: colour = 9'o225;
      208: colour = 9'o225; 209: colour = 9'o225; 210: colour = 9'o225; 211: colour = 9'o225;
      212: colour = 9'o225; 213: colour = 9'o556; 214: colour = 9'o556; 215: colour = 9'o556;
      216: colour = 9'o556; 217: colour = 9'o556; 218: colour = 9'o556; 219: colour = 9'o225;
      220: colour = 9'o225; 221: colour = 9'o225; 222: colour = 9'o225; 223: colour = 9'o225;
      228: colour = 9'o750; 229: colour = 9'o750; 230: colour = 9'o750; 233: colour = 9'o750;
      234: colour = 9'o750; 235: colour = 9'o750;
      244: colour = 9'o750; 245: colour = 9'o750; 246: colour = 9'o750; 249: colour = 9'o750;
      250: colour = 9'o750; 251: colour = 9'o750;
      default: colour = 0;
    endcase
endmodule

module ball #(parameter X = 0, Y = 0, SPEED = 1) (
    input clk, tick, input [9:0] x, y, output reg [8:0] colour
);
  reg [9:0] left = X, top = Y;
  reg rightward = 1, downward = 1;
  always @(posedge clk)
    if (tick) begin
      left <= rightward ? left + SPEED : left - SPEED;
      top <= downward ? top + SPEED : top - SPEED;
      if (left > 600) rightward <= 0; else if (left < 8) rightward <= 1;
      if (top > 440) downward <= 0; else if (top < 8) downward <= 1;
    end
  wire [3:0] row = (y - top) / 2, column = (x - left) / 2;
  wire [8:0] pixel;
  ball_picture picture(row, column, pixel);
  always @(posedge clk) colour <= x >= left && x < left + 32 && y >= top && y < top + 32 ? pixel : 0;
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
  wire tick = x == 0 && y == 480;

  wire [8:0] first, second, third, ship_pixel;
  ball #(100, 50, 1) a(clk, tick, x, y, first);
  ball #(300, 200, 2) b(clk, tick, x, y, second);
  ball #(500, 90, 3) c(clk, tick, x, y, third);

  reg [9:0] ship_x = 300, ship_y = 400;
  always @(posedge clk)
    if (tick) begin
      ship_x <= ship_x + 2 * sw[1] - 2 * sw[0];
      ship_y <= ship_y + sw[3] - sw[2];
    end
  wire [9:0] ship_column = x - ship_x, ship_row = y - ship_y;
  ship_picture picture(ship_row[5:2], ship_column[5:2], ship_pixel);
  wire on_ship = ship_column < 64 && ship_row < 64 && ship_pixel != 0;

  always @(posedge clk) begin
    if (on_ship) led <= led | {1'b0, third != 0, second != 0, first != 0};
    if (x == 0 || x >= 640 || y >= 480) {red, green, blue} <= 0;
    else if (on_ship) {red, green, blue} <= ship_pixel;
    else if (first != 0) {red, green, blue} <= first;
    else if (second != 0) {green, red, blue} <= second;
    else if (third != 0) {blue, green, red} <= third;
    else {red, green, blue} <= {7'b0, y[8:7]};
  end
endmodule
