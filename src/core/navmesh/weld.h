/* What the makers from polygons, outlines and grids share. */
#ifndef GW_CORE_NAVMESH_WELD_H
#define GW_CORE_NAVMESH_WELD_H

#include "core/navmesh/geometry.h"
#include "core/navmesh/navmesh.h"
#include "core/navmesh/points.h"

/* Adds a face of the vertices that have been added since the last. */
gw_status gw_face_list_close(gw_face_list *list, uint32_t area, gw_memory memory);

void gw_face_list_release(gw_face_list *list, const gw_allocator *allocator);

/* Makes a committed mesh of one tile, whose faces must be as mesh_tile.h says. */
gw_status gw_face_list_to_mesh(const gw_face_list *list, const gw_mesh_frame *frame,
                               const uint32_t *costs, gw_memory memory, gw_map **map);

/* How far apart, on the lattice, two places may be that were meant to be one. */
int32_t gw_weld_tolerance(const gw_mesh_frame *frame, const gw_checked_geometry *geometry);

/* Puts each of a caller's faces on the lattice, so that what nearly meets does so exactly: vertices
 * within the tolerance become one, and an edge bends to the vertices within it. No vertex repeats
 * the one before it. A face may be left with any number, and any shape. */
gw_status gw_weld(const gw_mesh_frame *frame, const gw_checked_geometry *geometry,
                  int32_t tolerance, gw_memory memory, gw_face_list *welded);

#endif
