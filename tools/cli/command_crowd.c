#include "cli/backend_options.h"
#include "cli/cell_tables.h"
#include "cli/commands.h"
#include "cli/io.h"
#include "cli/map_file.h"
#include "cli/places.h"
#include "common/draw_map.h"
#include "common/draw_mesh.h"
#include "godwit/crowd.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MOST_STEPS 1e9
#define TRAIL_STROKE 3 /* pixels that a unit moves before its trail grows */

typedef struct crowd_options {
    double seconds, dt;
    const char *csv, *png;
} crowd_options;

static const option crowd_option_table[] = {
    {"seconds", "S", "how long to run; required", OPTION_SETS(crowd_options, seconds),
     .max = 1000000},
    {"dt", "S", "the length of a step; 0.05", OPTION_SETS(crowd_options, dt), .min = 1e-4,
     .max = GW_AVOID_MAX_DT},
    {"csv", "FILE", "write step,unit,x,y for every step from 0", OPTION_SETS(crowd_options, csv)},
    {"png", "FILE", "draw the trails", OPTION_SETS(crowd_options, png)},
    {0}};

typedef struct simulation {
    gw_context *context;
    gw_crowd *crowd;
    const unit_row *rows;
    size_t count;
    uint32_t *indices; /* by row; GW_NO_AGENT for a unit that was refused */
    cell_xy origin;    /* the grid's first cell, as the map's file numbers it */
    FILE *csv;
    bool on_mesh;
    canvas sheet;
    mesh_canvas plan;  /* on a mesh; `sheet` has its picture and scale */
    point *trail_ends; /* by row, if there is a picture */
} simulation;

static const gw_crowd_unit *unit_of(const simulation *self, size_t row)
{
    return self->indices[row] == GW_NO_AGENT ? NULL
                                             : &gw_crowd_units(self->crowd)[self->indices[row]];
}

/* A bad unit is named and left out, and the others go on. */
static void add_units(simulation *self, const char *path)
{
    for (size_t i = 0; i < self->count; i++) {
        const unit_row *row = &self->rows[i];
        const gw_crowd_unit unit = {
            {row->x, row->y}, .radius = row->radius, .speed = row->speed, .height = row->height};
        const gw_order order = {sizeof order, .goal = {row->goal_x, row->goal_y},
                                .goal_height = row->goal_height};
        uint32_t index = GW_NO_AGENT;
        gw_status status = gw_crowd_add(self->context, self->crowd, &unit, &index);
        if (status == GW_OK)
            status = gw_crowd_order(self->context, self->crowd, &index, 1, &order);
        self->indices[i] = status == GW_OK ? index : GW_NO_AGENT;
        if (status == GW_OK)
            continue;
        report("%s: line %zu: unit %zu is left out (%s): %s", path, row->line, i,
               gw_status_text(status), gw_context_message(self->context));
        if (index != GW_NO_AGENT)
            gw_crowd_remove(self->context, self->crowd, index);
    }
}

static point pixel_of(const simulation *self, double x, double y)
{
    if (self->on_mesh)
        return mesh_canvas_place(&self->plan, (gw_vec3){x, 0, y});
    const canvas *sheet = &self->sheet;
    const point first = canvas_unit(sheet, 0);
    return (point){first.x + (x - 0.5) * sheet->spacing, first.y + (y - 0.5) * sheet->spacing};
}

/* By the direction of its journey. */
static colour colour_of(const unit_row *row)
{
    static const colour wheel[] = {
        {30, 110, 220}, {150, 70, 200}, {230, 110, 20}, {20, 150, 100}, {30, 110, 220}};
    const double angle = atan2f(row->goal_y - row->y, row->goal_x - row->x);
    return colour_ramp(wheel, sizeof wheel / sizeof *wheel, angle / (2 * acos(-1.0)) + 0.5);
}

static void record(simulation *self, uint64_t step)
{
    static const colour white = {255, 255, 255};
    const int digits = self->origin.x || self->origin.y ? 17 : 9;
    for (size_t i = 0; (self->csv || self->trail_ends) && i < self->count; i++) {
        const gw_crowd_unit *unit = unit_of(self, i);
        if (unit && self->csv && self->on_mesh)
            fprintf(self->csv, "%" PRIu64 ",%zu,%.9g,%.9g,%.9g\n", step, i, unit->position[0],
                    unit->height, unit->position[1]);
        else if (unit && self->csv) /* with enough digits to give every value back exactly */
            fprintf(self->csv, "%" PRIu64 ",%zu,%.*g,%.*g\n", step, i, digits,
                    unit->position[0] + (double)self->origin.x, digits,
                    unit->position[1] + (double)self->origin.y);
        if (!unit || !self->trail_ends)
            continue;
        const point at = pixel_of(self, unit->position[0], unit->position[1]);
        point *end = &self->trail_ends[i];
        if (step && hypot(at.x - end->x, at.y - end->y) < TRAIL_STROKE)
            continue;
        picture_line(&self->sheet.image, step ? *end : at, at, 0.5,
                     colour_mix(colour_of(&self->rows[i]), white, 0.45));
        *end = at;
    }
}

/* Those that have not arrived are red. */
static void draw_units(simulation *self)
{
    for (size_t i = 0; i < self->count; i++) {
        const gw_crowd_unit *unit = unit_of(self, i);
        if (!unit)
            continue;
        const point at = pixel_of(self, unit->position[0], unit->position[1]);
        const colour ink = unit->state == GW_UNIT_ARRIVED
                               ? colour_mix(colour_of(&self->rows[i]), (colour){0, 0, 0}, 0.3)
                               : (colour){220, 30, 40};
        picture_line(&self->sheet.image, at, at, fmax(unit->radius * self->sheet.spacing, 0.7),
                     ink);
    }
}

static void print_tally(const simulation *self)
{
    uint64_t hash = EMPTY_HASH;
    size_t states[GW_UNIT_CANNOT_REACH + 1] = {0};
    for (size_t i = 0; i < self->count; i++) {
        const gw_crowd_unit *unit = unit_of(self, i);
        if (!unit)
            continue;
        states[unit->state]++;
        hash = hash_words(hash, unit->position, sizeof unit->position);
    }
    if (states[GW_UNIT_CANNOT_REACH])
        printf("%zu cannot reach their goals\n", states[GW_UNIT_CANNOT_REACH]);
    printf("%zu of %zu arrived, %016" PRIx64 "\n", states[GW_UNIT_ARRIVED], self->count, hash);
}

static bool simulate(simulation *self, const gw_map *map, const crowd_options *options)
{
    gw_map_info grid = {.size = sizeof grid};
    const gw_path_options rules = {.size = sizeof rules};
    gw_map_get_info(map, &grid);
    if (options->png) {
        self->trail_ends = allocate(self->count, sizeof *self->trail_ends, "the trails");
        if (!self->trail_ends)
            return false;
        if (self->on_mesh ? !draw_mesh(&self->plan, self->context, map)
                          : !canvas_create(&self->sheet, &grid, &rules))
            return FAIL("there is no memory for the picture");
        if (self->on_mesh)
            self->sheet = (canvas){.image = self->plan.image, .spacing = self->plan.scale};
        else
            draw_map(&self->sheet, NULL);
    }
    if (options->csv && !(self->csv = open_output(options->csv)))
        return false;
    if (self->csv)
        fputs(self->on_mesh ? "step,unit,x,y,z\n" : "step,unit,x,y\n", self->csv);
    bool ok = true;
    const uint64_t steps = (uint64_t)llround(options->seconds / options->dt);
    for (uint64_t step = 0; ok && step <= steps && !(self->csv && ferror(self->csv)); step++) {
        ok = !step || gw_crowd_step(self->context, self->crowd, options->dt) == GW_OK ||
             FAIL("step %" PRIu64 ": %s", step, gw_context_message(self->context));
        record(self, step);
    }
    ok = (!self->csv || close_output(self->csv, options->csv)) && ok;
    if (ok && options->png) {
        draw_units(self);
        ok = save_picture(&self->sheet.image, options->png);
        self->sheet.image = (picture){0};
    }
    if (ok)
        print_tally(self);
    return ok;
}

static bool run_units(simulation *self, const gw_map *map, const char *const *paths,
                      const crowd_options *options)
{
    gw_map_info grid = {.size = sizeof grid};
    gw_map_get_info(map, &grid);
    const cell_frame frame = places_frame(&grid);
    if (frame.shape != CELLS_SQUARE)
        return FAIL("%s is %s, and a crowd needs an orthogonal or isometric map", paths[0],
                    frame.shape == CELLS_STAGGERED ? "staggered" : "hexagonal");
    self->origin = (cell_xy){frame.box.x, frame.box.y};
    self->on_mesh = grid.kind == GW_MAP_MESH;
    unit_row *rows = units_load(paths[1], self->origin, self->on_mesh, &self->count);
    self->rows = rows;
    self->indices = rows ? allocate(self->count, sizeof *self->indices, "the units") : NULL;
    const gw_crowd_desc desc = {sizeof desc, self->count, .map = map};
    bool ok = self->indices &&
              call_ok(self->context, paths[0], gw_crowd_create(self->context, &desc, &self->crowd));
    if (ok) {
        add_units(self, paths[1]);
        ok = simulate(self, map, options);
    }
    picture_destroy(&self->sheet.image);
    gw_crowd_destroy(self->crowd);
    free(self->trail_ends);
    free(self->indices);
    free(rows);
    return ok;
}

static const usage about = {
    .program = "godwit crowd",
    .description = "Walks units to their goals on a grid or mesh, with no overlap. UNITS.csv has\n"
                   "x,y,goal_x,goal_y,radius,speed in cells, where cell (x, y) spans x to x+1.\n"
                   "On a mesh it has x,y,z,goal_x,goal_y,goal_z,radius,speed, with y up.\n"
                   "It prints how many arrived, and a hash that is the same on every backend.\n",
    .operands = {"MAP", "UNITS.csv"}};

static int run_crowd(int argc, char **argv)
{
    crowd_options options = {.seconds = -1, .dt = 0.05};
    tiled_options tiled = {0};
    backend_options backend = {0};
    const option_group groups[] = {{crowd_option_table, &options},
                                   {tiled_option_table, &tiled},
                                   {backend_option_table, &backend},
                                   {0}};
    const char *const *paths = options_parse(&about, groups, argc, argv);
    if (options.seconds < 0)
        fatal("godwit", "say how long to run, with --seconds=S");
    if (options.seconds / options.dt > MOST_STEPS)
        fatal("godwit", "--seconds and --dt make over %.0f steps", MOST_STEPS);
    if (!declare_picture(options.png) || !declare_output("--csv", options.csv))
        return EXIT_TROUBLE;

    simulation self = {.context = backend_open(&backend)};
    uint32_t moves;
    const map_source source = {.path = paths[0], .tiled = &tiled};
    gw_map *map = self.context ? map_file_load(self.context, &source, &moves) : NULL;
    const bool ran = map && run_units(&self, map, paths, &options);
    gw_map_destroy(map);
    gw_context_destroy(self.context);
    return ran ? EXIT_OK : EXIT_TROUBLE;
}

const command crowd_command = {"crowd", "walk a crowd of units to their goals", run_crowd};
