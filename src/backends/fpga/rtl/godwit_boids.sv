// A fixed-point flock, in place of kernels/godwit_boids.c. See docs/rtl.md.
//
// A run reads the rules and then makes passes over the flock, with one scanner and one store:
//
//   pass        reads           writes
//   SORT_LOW    flock           shown, starts (as spare room for boids and their indices)
//   SORT_HIGH   shown, starts   sorted, order
//   THIN        sorted, order   order
//   SHOW        sorted, order   shown, starts
//   STEER       all but flock   flock, order
//
// So `keys` is at least the flock's size, as gw_hashed_pitches makes it.
`include "card_ports.svh"

module godwit_boids
  import card_pkg::*;
  import boids_pkg::*;
#(
    parameter int DATAPATHS = 8  // boids steered at once: 1 to 32
) (
    `CARD_PORTS(128)
);
  localparam int RULES_BEATS = ($bits(fixed_rules_t) + 127) / 128;

  wire clock = ap_clk;
  logic reset, start, finish;
  boids_arguments_t arguments;
  card_receipt_t receipt;
  logic read_valid, read_ready, in_valid, in_ready, in_last;
  logic write_valid, write_ready, write_idle, out_valid, out_ready;
  logic [3:0] read_buffer, write_buffer;
  logic [31:0] read_offset, write_offset;
  logic [24:0] read_beats, write_beats;
  tag_t read_tag, in_tag;
  logic [127:0] in_data, out_data;
  logic [15:0] out_strobe;

  card_shell #(
      .DATA_BITS(128),
      .ARGUMENTS(BOIDS_ARGUMENTS),
      .BUFFERS  (BOIDS_BUFFERS),
      .TAG_BITS ($bits(tag_t))
  ) shell (
      .*
  );

  wire count_t first = count_t'(arguments.first);
  wire count_t end_ = count_t'(arguments.end_);
  wire count_t keys = count_t'(arguments.keys);
  wire key_t pitch = key_t'(arguments.pitch);
  key_t key_mask;
  logic [RULES_BEATS-1:0][127:0] rules_beats;
  wire fixed_rules_t rules = $bits(fixed_rules_t)'(rules_beats);
  wire unused = ^{arguments.keys[31:25], arguments.pitch[31:24], rules_beats};

  // The course of a run. Each pass begins once the last one's writes are in memory.
  localparam int IDLE = 0;
  localparam int RULES = 1;
  localparam int INVERT = 2;
  localparam int SORT_LOW = 3;
  localparam int SORT_HIGH = 4;
  localparam int THIN = 5;
  localparam int SHOW = 6;
  localparam int STEER = 7;
  logic [STEER:IDLE] pass, next_pass, begins;  // a bit for each
  logic settling, stored, binning, capped, has_work;
  logic inverted, sort_done, thin_done, show_done, steer_done;

  logic rules_arrived, arrived_last;
  logic [127:0] arrived_data;
  wire advances = settling && stored;

  assign next_pass[IDLE] = pass[IDLE] && !has_work || pass[SHOW] || pass[STEER];
  assign next_pass[RULES] = pass[IDLE] && has_work;
  assign next_pass[INVERT] = pass[RULES];
  assign next_pass[SORT_LOW] = pass[INVERT] && binning;
  assign next_pass[SORT_HIGH] = pass[SORT_LOW];
  assign next_pass[THIN] = pass[SORT_HIGH] && capped;
  assign next_pass[SHOW] = pass[SORT_HIGH] && !capped || pass[THIN];
  assign next_pass[STEER] = pass[INVERT] && !binning;
  assign finish = begins[IDLE];

  always_ff @(posedge clock) begin
    key_mask <= key_t'(keys - 1'b1);
    binning <= arguments.phase == CARD_BIN;
    capped <= arguments.cap != '0;
    has_work <= binning ? end_ != '0 : first < end_;
    {rules_arrived, arrived_last, arrived_data} <= {in_valid && in_tag.for_rules, in_last, in_data};
    if (rules_arrived) rules_beats <= {arrived_data, rules_beats[RULES_BEATS-1:1]};

    settling <= start || rules_arrived && arrived_last || inverted || sort_done || thin_done
             || show_done || steer_done || settling && !stored;
    begins <= advances ? next_pass : '0;
    if (advances) pass <= next_pass;
    if (reset) {settling, begins, rules_arrived} <= '0;
    if (reset) pass <= 1 << IDLE;
  end

  scan_t scan, sort_scan, thin_scan, show_scan, steer_scan;
  put_t put, sort_put, thin_put, show_put, steer_put;
  logic scanning, room, member_valid, member_ready;
  logic sort_ready, thin_ready, show_ready, steer_ready;
  member_t member;
  logic [63:0] bin;
  key_t key;

  assign {scan, member_ready, put} = pass[THIN] ? {thin_scan, thin_ready, thin_put}
                                   : pass[SHOW] ? {show_scan, show_ready, show_put}
                                   : pass[STEER] ? {steer_scan, steer_ready, steer_put}
                                   : {sort_scan, sort_ready, sort_put};

  // The reads that look furthest ahead go first.
  read_t read, read_scan, read_starts, read_shown;
  wire tag_t rules_tag = '{for_rules: 1'b1, default: '0};
  wire read_t read_rules = '{1'b1, BOIDS_rules, '0, count_t'(RULES_BEATS), rules_tag};

  always_ff @(posedge clock) begin
    if (read_ready) read.valid <= 1'b0;
    if (!read.valid)
      read <= begins[RULES] ? read_rules
            : read_scan.valid ? read_scan : read_starts.valid ? read_starts : read_shown;
    if (reset) read.valid <= 1'b0;
  end
  assign {read_valid, read_buffer, read_offset, read_beats, read_tag} =
      {read.valid, read.buffer, 32'(read.offset), read.beats, read.tag};

  boids_scan scanner (
      .*,
      .invert(begins[INVERT]),
      .range(rules.visual_range[30:0]),
      .boids_buffer(pass[SORT_LOW] ? BOIDS_flock : pass[SORT_HIGH] ? BOIDS_shown : BOIDS_sorted),
      .order_buffer(pass[SORT_HIGH] ? BOIDS_starts : BOIDS_order),
      .has_order(!pass[SORT_LOW]),
      .read(read_scan),
      .read_ready(!read.valid),
      .order_arrives(in_valid && in_tag.for_order),
      .boid_arrives(in_valid && in_tag.for_scan)
  );

  boids_store store (.*);

  boids_sort sort (
      .*,
      .start(begins[SORT_LOW] || begins[SORT_HIGH]),
      .done(sort_done),
      .high_half(pass[SORT_HIGH]),
      .count(end_),
      .boids_buffer(pass[SORT_HIGH] ? BOIDS_sorted : BOIDS_shown),
      .order_buffer(pass[SORT_HIGH] ? BOIDS_order : BOIDS_starts),
      .scan(sort_scan),
      .member_ready(sort_ready),
      .put(sort_put)
  );

  boids_thin thin (
      .*,
      .start(begins[THIN]),
      .done(thin_done),
      .cap(arguments.cap),
      .count(end_),
      .scan(thin_scan),
      .member_ready(thin_ready),
      .index(member.index),
      .put(thin_put)
  );

  boids_show show (
      .*,
      .start(begins[SHOW]),
      .done(show_done),
      .count(end_),
      .scan(show_scan),
      .member_ready(show_ready),
      .boid(member.boid),
      .hidden(member.hidden),
      .put(show_put)
  );

  logic [49:0] pairs;
  boids_steer #(
      .DATAPATHS(DATAPATHS)
  ) steer (
      .*,
      .run_start(start),
      .start(begins[STEER]),
      .steering(pass[STEER]),
      .done(steer_done),
      .scan(steer_scan),
      .member_ready(steer_ready),
      .read_starts_ready(!read.valid && !read_scan.valid),
      .read_shown_ready(!read.valid && !read_scan.valid && !read_starts.valid),
      .put(steer_put)
  );

  always_comb begin
    receipt = '0;
    receipt.done = arguments.end_ - arguments.first;
    receipt.bits = $bits(count_t) << DIGIT_BITS;  // the sort's counts, its only block RAM
    receipt.work = 64'(pairs);
  end
endmodule
