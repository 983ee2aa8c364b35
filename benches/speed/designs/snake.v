// Snake on a grid in block RAM, moved by a state machine. Kept out of tuning.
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

  reg [15:0] random = 1;
  always @(posedge clk) random <= {random[14:0], random[15] ^ random[13] ^ random[12] ^ random[10]};

  reg [20:0] timer = 0;
  wire tick = timer == 1999999;
  always @(posedge clk) timer <= tick ? 0 : timer + 1;

  localparam UP = 0, DOWN = 1, LEFT = 2, RIGHT = 3;
  reg [3:0] pressed = 0, steady = 0;
  reg [1:0] way = RIGHT;
  always @(posedge clk) begin
    {steady, pressed} <= {pressed, sw};
    if (steady[0] && way != DOWN) way <= UP;
    else if (steady[1] && way != UP) way <= DOWN;
    else if (steady[2] && way != RIGHT) way <= LEFT;
    else if (steady[3] && way != LEFT) way <= RIGHT;
  end

  // A place is a row and a column of five bits each. `body` is a ring of places, from tail to head.
  localparam CLEAR = 0, WAIT = 1, STEP = 2, LOOK = 3, GROW = 4, SHRINK = 5;
  reg [2:0] state = CLEAR;
  reg [9:0] body [0:255];
  reg grid [0:1023];
  reg [9:0] head = 0, tail = 0, food = {5'd20, 5'd8}, sweep = 0;
  reg [7:0] first = 0, last = 0, score = 0;
  reg [2:0] owed = 0;
  reg taken = 0;
  wire [4:0] column = x[8:4], row = y[8:4];
  wire [9:0] written = state == CLEAR ? sweep : state == GROW ? head : tail;
  always @(posedge clk) begin
    taken <= grid[state == LOOK ? head : {row, column}];
    tail <= body[last];
    if (state == CLEAR || state == GROW || state == SHRINK) grid[written] <= state == GROW;
    case (state)
      CLEAR: begin
        sweep <= sweep + 1;
        head <= {5'd4, 5'd8}; first <= 0; last <= 0; owed <= 7; score <= 0;
        if (sweep == 1023) state <= WAIT;
      end
      WAIT: if (tick) state <= STEP;
      STEP: begin
        case (way)
          UP: head[9:5] <= head[9:5] == 0 ? 29 : head[9:5] - 1;
          DOWN: head[9:5] <= head[9:5] == 29 ? 0 : head[9:5] + 1;
          LEFT: head[4:0] <= head[4:0] - 1;
          RIGHT: head[4:0] <= head[4:0] + 1;
        endcase
        state <= LOOK;
      end
      LOOK: state <= GROW;
      GROW: begin
        body[first] <= head;
        first <= first + 1;
        if (taken) state <= CLEAR;
        else if (head == food) begin
          food <= {1'b0, random[8:0]}; score <= score + 1; owed <= 3; state <= WAIT;
        end else if (owed != 0) begin owed <= owed - 1; state <= WAIT; end
        else state <= SHRINK;
      end
      default: begin last <= last + 1; state <= WAIT; end
    endcase
  end
  assign led = score[3:0];

  wire is_inner = x[3:0] > 1 && y[3:0] > 1;
  always @(posedge clk) begin
    hsync <= !(x >= 656 && x < 752);
    vsync <= !(y >= 490 && y < 492);
    if (x >= 640 || y >= 480) {red, green, blue} <= 0;
    else if (x >= 512) {red, green, blue} <= x >= 560 && x < 592 && y < 16 + score * 8 ? 9'o770 : 9'o112;
    else if (is_inner && {row, column} == head) {red, green, blue} <= 9'o573;
    else if (is_inner && taken) {red, green, blue} <= 9'o151;
    else if (is_inner && {row, column} == food) {red, green, blue} <= 9'o711;
    else {red, green, blue} <= row[0] ^ column[0] ? 9'o010 : 9'o000;
  end
endmodule
