// Puts a design for Tiny Tapeout's VGA Playground on the Go Board.
module go_arcade_tiny_tapeout (
    input wire clock,
    input wire [3:0] switches,
    output wire [2:0] red, green, blue,
    output wire hsync, vsync, audio
);
  reg [4:0] age = 0;
  always @(posedge clock) if (!age[4]) age <= age + 1;

  wire [7:0] uo_out, uio_out;
  tt_um_design tt (
      .clk(clock), .rst_n(age[4]), .ena(1'b1),
      .ui_in({4'b0, switches}), .uo_out(uo_out),
      .uio_in(8'b0), .uio_out(uio_out), .uio_oe()
  );
  // Two bits of a colour become three, so that 3 is as bright as 7.
  assign red = {uo_out[0], uo_out[4], uo_out[0]};
  assign green = {uo_out[1], uo_out[5], uo_out[1]};
  assign blue = {uo_out[2], uo_out[6], uo_out[2]};
  assign {hsync, vsync, audio} = {uo_out[7], uo_out[3], uio_out[7]};
endmodule
