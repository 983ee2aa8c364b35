// Bricks, a bat and a score, in the manner of a first course: each part has its own counters
// and timers, and the switches are debounced.
module debounce(input clk, input raw, output reg steady = 0);
  reg [17:0] count = 0;
  always @(posedge clk)
    if (raw != steady && count < 250000) count <= count + 1;
    else if (count == 250000) begin steady <= raw; count <= 0; end
    else count <= 0;
endmodule

module digit #(parameter LEFT = 0) (input [9:0] x, y, input [3:0] value, output lit);
  reg [14:0] dots;
  always @*
    case (value)
      0: dots = 15'o75557; 1: dots = 15'o22222; 2: dots = 15'o71747; 3: dots = 15'o74747;
      4: dots = 15'o44755; 5: dots = 15'o74717; 6: dots = 15'o75717; 7: dots = 15'o44447;
      8: dots = 15'o75757; default: dots = 15'o74757;
    endcase
  assign lit = x >= LEFT && x < LEFT + 12 && y >= 12 && y < 32 && dots[(y - 12) / 4 * 3 + (x - LEFT) / 4];
endmodule

module top(
    input clk, input [3:0] sw, output [3:0] led,
    output reg [2:0] red, green, blue, output reg hsync, vsync
);
  reg [3:0] starting = 0;
  wire reset = starting != 15;
  always @(posedge clk) if (reset) starting <= starting + 1;

  reg [9:0] x = 0, y = 0;
  always @(posedge clk)
    if (reset) begin x <= 0; y <= 0; end
    else if (x < 799) x <= x + 1;
    else begin
      x <= 0;
      if (y < 524) y <= y + 1; else y <= 0;
    end

  wire left, right;
  debounce left_switch(clk, sw[0], left);
  debounce right_switch(clk, sw[1], right);

  reg [9:0] bat = 280;
  reg [16:0] bat_timer = 0;
  always @(posedge clk)
    if (left != right) begin
      bat_timer <= bat_timer == 100000 ? 0 : bat_timer + 1;
      if (bat_timer == 0 && left && bat > 8) bat <= bat - 1;
      if (bat_timer == 0 && right && bat < 552) bat <= bat + 1;
    end

  reg [59:0] bricks = ~60'b0;
  reg [9:0] ball_x = 300, ball_y = 300;
  reg rightward = 1, downward = 0, bounced = 0;
  reg [3:0] ones = 0, tens = 0, misses = 0;
  wire [5:0] brick = (y - 64) / 16 * 10 + x / 64;
  wire on_brick = y >= 64 && y < 160 && x < 640 && bricks[brick] && x % 64 > 2 && y % 16 > 2;
  wire on_ball = x >= ball_x && x < ball_x + 8 && y >= ball_y && y < ball_y + 8;
  wire on_bat = x >= bat && x < bat + 80 && y >= 450 && y < 458;
  always @(posedge clk)
    if (x == 0 && y == 500) begin
      bounced <= 0;
      ball_x <= rightward ? ball_x + 2 : ball_x - 2;
      ball_y <= downward ? ball_y + 3 : ball_y - 3;
      if (ball_x < 10) rightward <= 1; else if (ball_x > 622) rightward <= 0;
      if (ball_y < 46) downward <= 1;
      if (ball_y > 470) begin ball_y <= 300; downward <= 0; misses <= misses + 1; end
    end else if (on_ball && on_bat) downward <= 0;
    else if (on_ball && on_brick && !bounced) begin
      bricks[brick] <= 0;
      bounced <= 1;
      downward <= !downward;
      ones <= ones == 9 ? 0 : ones + 1;
      if (ones == 9) tens <= tens + 1;
    end
  assign led = misses;

  wire on_tens, on_ones;
  digit #(300) tens_digit(x, y, tens, on_tens);
  digit #(318) ones_digit(x, y, ones, on_ones);
  always @(posedge clk) begin
    hsync <= x < 656 || x > 751;
    vsync <= y < 490 || y > 491;
    if (x >= 640 || y >= 480) {red, green, blue} <= 0;
    else if (on_ball || on_tens || on_ones) {red, green, blue} <= 9'o777;
    else if (on_bat) {red, green, blue} <= 9'o357;
    else if (on_brick) {red, green, blue} <= {3'd7, y[6:4], 3'd1};
    else if (y >= 36 && (x < 6 || x > 633 || y < 42)) {red, green, blue} <= 9'o333;
    else {red, green, blue} <= 0;
  end
endmodule
