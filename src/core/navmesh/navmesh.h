/* A navigation mesh. Its contents are its frame, costs, tiles, obstacles and links. A commit
 * derives the polygons from those: each face is split where its neighbours' vertices meet it, and
 * has the obstacles cut out, so that every side has one twin or is a wall.
 *
 * The shapes of the polygons, the order of a polygon's sides and the order of a face's polygons
 * follow from the contents. The numbers of polygons, sides and regions follow from the history of
 * edits, so no result may depend on them. */
#ifndef GW_CORE_NAVMESH_NAVMESH_H
#define GW_CORE_NAVMESH_NAVMESH_H

#include "core/map/map.h"
#include "core/navmesh/mesh_tile.h"
#include "godwit/mesh_queries.h"

/* How far six decimals, as most text has, may part a point from the edge that it was on. */
#define GW_TEXT_ROUNDING 2e-6

/* What is fixed when a mesh is made. It is stored as it lies. */
typedef struct gw_mesh_frame {
    gw_vec3 low, high;
    double unit; /* of the lattice, whose origin is `low` */
    double radius, height, climb;
    double join; /* the most that two faces' heights differ where they are joined */

    /* As in gw_mesh_desc. All are 0 unless the mesh is built from voxels. */
    double slope, cell, cell_height, edge_error, height_error;
    uint32_t least_cells;

    int32_t tile_side; /* on the lattice */
    uint32_t tiles_x, tiles_z;
} gw_mesh_frame;

typedef struct gw_face_ref {
    uint32_t tile, face;
} gw_face_ref;

/* From its vertex to that of its polygon's next side, with the polygon on its left. */
typedef struct gw_side {
    gw_xz at;
    uint32_t twin;    /* the side that runs back along it; GW_NONE for a wall */
    uint32_t polygon; /* GW_NONE while it is not in use */
    /* Where the floor about the vertex spans more than 180 degrees between two walls, the wall side
     * that starts there; otherwise GW_NONE. Floors that only touch at a vertex do not share it. */
    uint32_t corner;
    float height;       /* above frame.low */
    gw_face_ref across; /* the face whose polygon may hold its twin; the tile is GW_NONE if none */
} gw_side;

/* Anticlockwise and convex, with some area. Three vertices may be in a line. */
typedef struct gw_polygon {
    uint32_t first, count; /* sides; a count of 0 while it is not in use */
    uint32_t area;
    uint32_t region; /* equal for polygons that can be walked between, with no link or filter */
    gw_face_ref face;
    uint32_t next;  /* of its face, or of those not in use */
    uint32_t visit; /* for islands.c */
    uint32_t ends;  /* of links: see mesh_links.h */
    uint32_t door;  /* its side that leads out of its pocket, or GW_NONE: see pockets.h */
} gw_polygon;

typedef struct gw_mesh_region {
    uint32_t size;     /* polygons */
    uint32_t searches; /* for islands.c; or, with no size, the next region that is not in use */
    uint32_t ends;     /* of links */
} gw_mesh_region;

typedef struct gw_tile_slot {
    gw_tile *tile;
    uint32_t listed; /* 1: it is among the mesh's dirty tiles */
} gw_tile_slot;

/* See obstacles.h. All zeros is none. */
typedef struct gw_mesh_obstacles {
    GW_LIST(struct gw_kept_obstacle *) slots; /* by number; NULL where that is free */
    GW_LIST(uint64_t) used;                   /* a bit for each number */
    struct gw_kept_obstacle *root;
    struct gw_carver *carver; /* made with the first */
    uint32_t count;
    uint32_t overlaps; /* up to GW_MESH_MAX_OVERLAPS */
    uint64_t bytes;
} gw_mesh_obstacles;

#define GW_SIDE_RUNS 48 /* lengths of run that are kept for reuse */

typedef struct gw_mesh {
    gw_map map;
    gw_mesh_frame frame;
    uint32_t costs[GW_TERRAINS];
    gw_tile_slot *tiles; /* row by row */
    uint32_t tile_count, face_count;
    uint64_t tile_bytes;
    gw_mesh_obstacles obstacles;

    GW_LIST(gw_polygon) polygons;
    GW_LIST(gw_side) sides;
    GW_LIST(gw_mesh_region) regions;
    GW_LIST(uint8_t) through;          /* for each side, 1 unless it is a wall or a door */
    uint32_t polygon_count;            /* in use */
    uint32_t area_counts[GW_TERRAINS]; /* likewise */
    uint8_t areas[GW_TERRAINS];        /* those that have any, as of the last commit */
    uint32_t area_kinds;
    uint32_t free_polygons, free_regions, free_sides[GW_SIDE_RUNS];

    /* Equal for two meshes only if their polygons and regions have the same numbers. */
    uint64_t history;

    /* See mesh_links.h. Arcs are as of the last commit, and those cheaper than their length are
     * first. */
    GW_LIST(struct gw_link_slot) links;
    GW_LIST(struct gw_arc) arcs;
    uint32_t link_count, free_link; /* no lower number is free */
    uint32_t teleporters;           /* among the links, whether they work or not */
    uint32_t cheap_arcs;
    bool one_way;          /* some link that works is */
    double least_arc_rate; /* cost for a unit of distance */

    struct gw_hubs *hubs; /* its preparation, or NULL */

    /* The work of the next commit, which outlasts one that fails. The last two may repeat an item,
     * or hold one that has been freed since. */
    uint32_t *dirty_tiles;
    uint32_t dirty_tile_count;
    GW_LIST(uint32_t) new_polygons;
    GW_LIST(uint32_t) open_sides;

    /* A commit's scratch. */
    GW_LIST(struct gw_contact) contacts;
    GW_LIST(gw_side) ring;
    GW_LIST(gw_keyed) order;
    GW_LIST(uint32_t) words;
} gw_mesh;

/* Gives the mesh that a map is. It refuses NULL and other kinds. */
gw_status gw_mesh_to_edit(gw_map *map, gw_mesh **mesh, gw_message *why);

/* It refuses uncommitted edits too. */
gw_status gw_mesh_to_read(const gw_map *map, const gw_mesh **mesh, gw_message *why);

/* Making and editing: navmesh.c. */

/* Takes a caller's description, or the defaults for NULL. `ready` is for flat and ready input. */
gw_status gw_mesh_import_desc(gw_mesh_desc *desc, const gw_mesh_desc *given, bool ready,
                              gw_message *why);

/* One tile, and the finest lattice that holds the box. Its unit is a power of two, so that whole
 * numbers are exact. */
gw_mesh_frame gw_mesh_ready_frame(const gw_mesh_desc *desc, gw_vec3 low, gw_vec3 high);

/* Makes a mesh with no tiles, which gw_map_free frees. It checks the frame, and takes checked
 * `costs` or NULL. */
gw_status gw_mesh_start(const gw_allocator *allocator, const gw_mesh_frame *frame,
                        const uint32_t *costs, gw_mesh **mesh, gw_message *why);

/* In mesh_calls.c. GW_OUT_OF_RANGE for a tile outside the world. */
gw_status gw_mesh_tile_index(const gw_mesh *mesh, uint32_t x, uint32_t z, uint32_t *index,
                             gw_message *why);

gw_xz_box gw_mesh_tile_box(const gw_mesh_frame *frame, uint32_t index);

/* An edit that cannot fail. The mesh takes the tile, which may be NULL, and frees the old one. */
void gw_mesh_put_tile(gw_mesh *mesh, uint32_t index, gw_tile *tile);

/* Has the next commit work out the polygons of every face whose box meets this one. */
void gw_mesh_touch(gw_mesh *mesh, gw_xz_box box);

/* Commits. After a failure the mesh is uncommitted, and may be edited, committed or freed. */
gw_status gw_mesh_commit(gw_mesh *mesh, gw_message *why);

/* Ends the making of a mesh, which has gone as `status` says: commits it and gives it to `map`, or
 * frees it. */
gw_status gw_mesh_finish(gw_mesh *mesh, gw_status status, gw_map **map, gw_message *why);

/* prepare/prepare_mesh.c. The first takes a committed mesh and a checked description. */
gw_status gw_mesh_prepare(gw_map *map, const struct gw_prepare_desc *desc, gw_message *why);
void gw_mesh_unprepare(gw_mesh *mesh);

/* A commit's steps: polygons.c and islands.c. */

gw_status gw_mesh_derive_face(gw_mesh *mesh, gw_face_ref face, gw_message *why);
void gw_mesh_free_face(gw_mesh *mesh, gw_face_ref face);
gw_status gw_mesh_join_polygons(gw_mesh *mesh, gw_message *why);
gw_status gw_mesh_label_regions(gw_mesh *mesh, gw_message *why);
void gw_mesh_leave_region(gw_mesh *mesh, uint32_t region);

/* Walking the polygons. */

GW_INLINE uint32_t gw_side_next(const gw_mesh *mesh, uint32_t side)
{
    const gw_polygon *polygon = &mesh->polygons.items[mesh->sides.items[side].polygon];
    return side + 1 < polygon->first + polygon->count ? side + 1 : polygon->first;
}

GW_INLINE uint32_t gw_side_before(const gw_mesh *mesh, uint32_t side)
{
    const gw_polygon *polygon = &mesh->polygons.items[mesh->sides.items[side].polygon];
    return side > polygon->first ? side - 1 : side + polygon->count - 1;
}

GW_INLINE gw_xz gw_side_end(const gw_mesh *mesh, uint32_t side)
{
    return mesh->sides.items[gw_side_next(mesh, side)].at;
}

/* The polygon across a side, or GW_NONE. */
GW_INLINE uint32_t gw_side_beyond(const gw_mesh *mesh, uint32_t side)
{
    const uint32_t twin = mesh->sides.items[side].twin;
    return twin == GW_NONE ? GW_NONE : mesh->sides.items[twin].polygon;
}

static inline gw_face_state *gw_mesh_face_state(const gw_mesh *mesh, gw_face_ref face)
{
    return &mesh->tiles[face.tile].tile->state[face.face];
}

/* Gives each face whose box meets `box` once, in an order that follows from the contents. */
typedef struct gw_face_walk {
    const gw_mesh *mesh;
    gw_xz_box tiles;
    gw_xz tile;
    gw_tile_walk within;
    gw_face_ref face; /* the one just given */
} gw_face_walk;

gw_face_walk gw_face_walk_begin(const gw_mesh *mesh, gw_xz_box box);
bool gw_face_walk_next(gw_face_walk *walk);

/* Putting points on the mesh: locate.c. */

/* Checked options, with their defaults filled in. */
typedef struct gw_mesh_rules {
    uint32_t costs[GW_TERRAINS]; /* 0 for an area that is closed */
    double reach, reach_y;
    uint32_t partial, live;
    uint64_t budget;
} gw_mesh_rules;

gw_status gw_mesh_check_options(gw_mesh_options *options, const gw_mesh_options *given,
                                gw_message *why);

/* `unlimited`: the reaches are unlimited by default. */
void gw_mesh_make_rules(const gw_mesh *mesh, const gw_mesh_options *options, bool unlimited,
                        gw_mesh_rules *rules);

/* Those two in turn. */
gw_status gw_mesh_import_options(const gw_mesh *mesh, const gw_mesh_options *given, bool unlimited,
                                 gw_mesh_rules *rules, gw_message *why);

GW_INLINE bool gw_mesh_is_open(const gw_mesh *mesh, const gw_mesh_rules *rules, uint32_t polygon)
{
    return polygon != GW_NONE && rules->costs[mesh->polygons.items[polygon].area];
}

/* A place on the mesh. */
typedef struct gw_spot {
    uint32_t polygon;
    gw_xz at; /* in that polygon, or on its edge */
    /* The same in the world, but with the caller's own x and z if only rounding moved them. */
    gw_vec3 position;
} gw_spot;

/* GW_OK, GW_NOT_FINITE, or GW_START_BLOCKED if no open polygon is in reach. */
gw_status gw_mesh_locate(const gw_mesh *mesh, const gw_mesh_rules *rules, gw_vec3 point,
                         gw_spot *spot);

/* The polygons whose marks have a bit, or whose regions' do. With no marks, all. */
typedef struct gw_mesh_subset {
    const uint32_t *marks;
    uint32_t bit;
    bool by_region;
} gw_mesh_subset;

/* Likewise, for the nearest place in a subset, however far. Of equals, that nearest to `asker`. */
gw_status gw_mesh_locate_among(const gw_mesh *mesh, const gw_mesh_rules *rules,
                               gw_mesh_subset subset, gw_xz asker, gw_vec3 point, gw_spot *spot);

/* Likewise, for the highest floor below the point. */
gw_status gw_mesh_locate_below(const gw_mesh *mesh, const gw_mesh_rules *rules, gw_vec3 point,
                               gw_spot *spot);

/* The nearest lattice point, held within the margin. */
gw_xz gw_mesh_to_lattice(const gw_mesh_frame *frame, double x, double z);
gw_vec3 gw_mesh_to_world(const gw_mesh_frame *frame, gw_xz at, double height);

/* With its edges. */
bool gw_polygon_holds(const gw_mesh *mesh, uint32_t polygon, gw_xz at);

/* The spot in a polygon for a place, in the lattice's units, that is in it but for rounding. */
gw_spot gw_polygon_spot(const gw_mesh *mesh, uint32_t polygon, double x, double z);

#endif
