// Maps the memory that block_ram.txt describes to an SB_RAM40_4K. Yosys's own map moves the
// contents one bit at a time, which takes longer than all the rest of synthesis.
//
// The chip stores 256 rows of 16 bits. A narrow port picks its part of a row with its TOP address
// bits and uses every second, fourth or eighth bit of it, where Yosys counts parts with the BOTTOM
// address bits and keeps their bits together. Reversing the four bits of each bit's place in its
// row turns one layout into the other.
(* techmap_celltype = "$__BLOCK_RAM $__MASKED_BLOCK_RAM" *)
module block_ram (...);
    parameter [4095:0] INIT = 0;
    parameter WIDTH = 16;
    parameter _TECHMAP_CELLTYPE_ = "";
    localparam MASKED = _TECHMAP_CELLTYPE_ != "$__BLOCK_RAM";

    input PORT_READ_CLK, PORT_READ_RD_EN, PORT_WRITE_CLK, PORT_WRITE_WR_EN;
    input [(MASKED ? 7 : 10):0] PORT_READ_ADDR, PORT_WRITE_ADDR;
    input [15:0] PORT_WRITE_WR_BE;
    input [WIDTH-1:0] PORT_WRITE_WR_DATA;
    output [WIDTH-1:0] PORT_READ_RD_DATA;

    localparam [4095:0] OUTER = (INIT ^ INIT >> 7) & {256{16'h00aa}};
    localparam [4095:0] HALF_DONE = INIT ^ OUTER ^ OUTER << 7;
    localparam [4095:0] INNER = (HALF_DONE ^ HALF_DONE >> 2) & {256{16'h0c0c}};
    localparam [4095:0] ROWS = HALF_DONE ^ INNER ^ INNER << 2;

    // The data pin for bit `index` of a word: 2 bits use pins 3 and 11, and 4 bits start at pin 1.
    function [3:0] pin(input [3:0] index);
        pin = {index[0], index[1], index[2], index[3]} + (WIDTH == 2 ? 3 : WIDTH == 4 ? 1 : 0);
    endfunction

    wire [15:0] read_data, write_data, mask;
    genvar i;
    for (i = 0; i < WIDTH; i = i + 1) begin : data_bit
        localparam PIN = pin(i);
        assign PORT_READ_RD_DATA[i] = read_data[PIN];
        assign write_data[PIN] = PORT_WRITE_WR_DATA[i];
        if (MASKED) assign mask[PIN] = !PORT_WRITE_WR_BE[i];
    end

    localparam [1:0] MODE = 4 - $clog2(WIDTH);
    wire [10:0] read_at = PORT_READ_ADDR << 3 * MASKED, write_at = PORT_WRITE_ADDR << 3 * MASKED;

    SB_RAM40_4K #(
        .READ_MODE(MODE), .WRITE_MODE(MODE),
        .INIT_0(ROWS[255:0]), .INIT_1(ROWS[511:256]),
        .INIT_2(ROWS[767:512]), .INIT_3(ROWS[1023:768]),
        .INIT_4(ROWS[1279:1024]), .INIT_5(ROWS[1535:1280]),
        .INIT_6(ROWS[1791:1536]), .INIT_7(ROWS[2047:1792]),
        .INIT_8(ROWS[2303:2048]), .INIT_9(ROWS[2559:2304]),
        .INIT_A(ROWS[2815:2560]), .INIT_B(ROWS[3071:2816]),
        .INIT_C(ROWS[3327:3072]), .INIT_D(ROWS[3583:3328]),
        .INIT_E(ROWS[3839:3584]), .INIT_F(ROWS[4095:3840])
    ) _TECHMAP_REPLACE_ (
        .RCLK(PORT_READ_CLK), .RCLKE(PORT_READ_RD_EN), .RE(1'b1), .RDATA(read_data),
        .RADDR({read_at[0], read_at[1], read_at[2], read_at[10:3]}),
        .WCLK(PORT_WRITE_CLK), .WCLKE(PORT_WRITE_WR_EN), .WE(1'b1), .WDATA(write_data), .MASK(mask),
        .WADDR({write_at[0], write_at[1], write_at[2], write_at[10:3]})
    );
endmodule
