/* `godwit mesh`, and the files that it reads. */
#include "command.h"

#include "common/file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CORNERS "v 0 0 0\nv 0 0 6\nv 9 0 6\nv 9 0 0\n"

/* Fails unless the level's mesh is one rectangle with these two among its corners. */
static void assert_floor(const char *level, const char *corner, const char *opposite)
{
    const outcome run = assert_exit(GODWIT("mesh", level, "a.nav", "--obj=out.obj"), 0);
    assert_contains(run.err, "1 polygons in 1 tile");
    gw_message why;
    size_t size;
    char *text = file_read("out.obj", &size, why.text, sizeof why.text);
    assert_contains(text, corner);
    assert_contains(text, opposite);
    assert_contains(text, "\nf 1 2 3 4\n");
    free(text);
}

TEST(an_obj_file_is_read_as_people_save_it)
{
    static const char *const forms[] = {
        CORNERS "f 1 2 3 4",
        "\xEF\xBB\xBFv 0 0 0\r\nv 0 0 6\r\nv 9 0 6\r\nv 9 0 0\r\nf 1 2 3\r\nf 1 3 4\r\n",
        "mtllib absent.mtl\no Floor\ng\n" CORNERS "vt 0 0\nvn 0 1 0\nusemtl Stone\ns off\n"
        "f -4/1/1 -3//1 -2/1 -1 # a quad\nl 1 2\nf 1 2\nv 1e8 0 0\n",
        "f 1 2 \\\n 3 4\r\tv  0 0 0 1\rv -0 +0 6.\rv .9e1 0 6 1 0.5 0\rv 9\t0\t0\r"};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        write_file("a.obj", forms[i]);
        assert_floor("a.obj", "v 0.9 0 0.9\n", "v 8.1 0 5.1\n");
    }
    write_file("a.obj", "v 9000000.01 0 0\nv 9000000.01 0 6\nv 9000009.01 0 6\n"
                        "v 9000009.01 0 0\nf 1 2 3 4\n");
    assert_floor("a.obj", "v 9000000.91 0 0.9\n", "v 9000008.11 0 5.1\n");
}

TEST(a_z_up_level_is_turned_and_its_polygons_are_turned_back)
{
    write_file("a.obj", "v 0 0 0\nv 0 0 9\nv 9 0 0\nf 1 2 3\n");
    assert_refused(GODWIT("mesh", "a.obj", "a.nav", "--z-up"), 2, "a.obj, as turned by --z-up: ");
    write_file("a.obj", "v 0 0 2\nv 9 0 2\nv 9 6 2\nv 0 6 2\nf 1 2 3 4\n");
    assert_refused(GODWIT("mesh", "a.obj", "a.nav"), 2, "Is z up?");
    assert_exit(GODWIT("mesh", "a.obj", "a.nav", "--z-up", "--obj=out.obj"), 0);
    assert_printed(GODWIT("path", "a.nav", "1,2,-1", "5,2,-4"), 0,
                   "cost 5.000000\n1.000000,2.000000,-1.000000\n5.000000,2.000000,-4.000000\n");
    gw_message why;
    size_t size;
    char *text = file_read("out.obj", &size, why.text, sizeof why.text);
    assert_contains(text, "v 8.1 5.1 2\n");
    free(text);
}

TEST(a_bad_level_is_explained_and_nothing_is_written)
{
    static const char *const cases[][2] = {
        {"", "no faces"},
        {CORNERS, "no faces"},
        {"PK\3\4", "line 1 begins with \"PK"},
        {CORNERS "V 1 2 3\n", "line 5 begins with \"V\""},
        {"v 0,5 0 0\n", "line 1: \"0,5\" is no number"},
        {"v 0 nan 0\n", "line 1: \"nan\" is no number"},
        {"\nv 1 2\n", "line 2: a vertex needs three numbers"},
        {CORNERS "f 1", "line 5: a face needs three vertices"},
        {CORNERS "f 0 1 2\n", "line 5: \"0\" is no vertex"},
        {CORNERS "f 1 2 -5\n", "line 5: \"-5\" is no vertex"},
        {CORNERS "f 1 2 4294967299\n", "line 5 names vertex 4294967299, but there are 4"},
        {CORNERS "f 4 3 2 1\n", "clockwise"},
        {"v 0 0 0\nv 9 0 0\nv 0 9 0\nf 1 2 3\n", "Is z up?"},
        {"{\"asset\":", "bad glTF"},
        {"glTF\2", "bad glTF"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_file("a.obj", cases[i][0]);
        assert_refused(GODWIT("mesh", "a.obj", "none.nav"), 2, cases[i][1]);
    }
    assert_int_not_equal(access("none.nav", F_OK), 0);
    assert_refused(GODWIT("mesh", "a.obj", "a.nav", "--obj=a.obj"), 2, "would overwrite");
    assert_refused(GODWIT("mesh", "a.obj", "a.nav", "--cell=0"), 2, "--cell");
}

TEST(the_stored_mesh_has_the_settings_that_were_given)
{
    write_file("a.obj", CORNERS "f 1 2 3 4\n");
    assert_exit(GODWIT("mesh", "a.obj", "a.nav", "--radius=0.25", "--height=1.5", "--climb=0.125",
                       "--slope=30", "--cell=0.125", "--tile-cells=40"),
                0);
    gw_message why;
    size_t size;
    char *bytes = file_read("a.nav", &size, why.text, sizeof why.text);
    gw_context *context = context_named("scalar");
    gw_map *mesh;
    gw_mesh_info info = {.size = sizeof info};
    assert_ok(gw_map_load(context, bytes, size, &mesh));
    assert_ok(gw_mesh_get_info(mesh, &info));
    assert_true(info.radius == 0.25 && info.height == 1.5 && info.climb == 0.125);
    assert_true(info.tile_size == 5 && info.tile_count == 4);
    gw_map_destroy(mesh);
    gw_context_destroy(context);
    free(bytes);
}

/* The corners of the same floor, as floats with a gap after each, and then its indices. */
static const struct {
    float corners[4][4];
    uint16_t indices[6];
} buffer = {{{0, 0, 0}, {0, 0, 6}, {9, 0, 0}, {9, 0, 6}}, {0, 1, 2, 2, 1, 3}};

static void write_gltf(bool binary, const char *nodes, const char *primitive, int count,
                       const char *more)
{
    char text[1024];
    uint32_t size = (uint32_t)snprintf(
        text, sizeof text,
        "{\"asset\":{\"version\":\"2.0\"},\"scenes\":[{\"nodes\":[0]}],\"nodes\":[%s],"
        "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0},%s}]}],\"accessors\":["
        "{\"bufferView\":0,\"componentType\":5126,\"type\":\"VEC3\",\"count\":%d},"
        "{\"bufferView\":1,\"componentType\":5123,\"type\":\"SCALAR\",\"count\":6}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":64,\"byteStride\":16},"
        "{\"buffer\":0,\"byteOffset\":64,\"byteLength\":12}],"
        "\"images\":[{\"uri\":\"absent.png\"}],\"buffers\":[{%s\"byteLength\":76}]%s}   ",
        nodes, primitive, count, binary ? "" : "\"uri\":\"a.bin\",", more);
    size -= size % 4;
    if (!binary)
        write_file("a.gltf", text);
    FILE *file = fopen(binary ? "a.gltf" : "a.bin", "wb");
    const uint32_t head[] = {0x46546C67, 2, 28 + size + sizeof buffer, size, 0x4E4F534A};
    const uint32_t between[] = {sizeof buffer, 0x4E4942};
    if (binary) {
        fwrite(head, sizeof head, 1, file);
        fwrite(text, size, 1, file);
        fwrite(between, sizeof between, 1, file);
    }
    fwrite(&buffer, sizeof buffer, 1, file);
    assert_int_equal(fclose(file), 0);
}

TEST(a_gltf_file_is_placed_by_its_nodes)
{
    for (int binary = 0; binary < 2; binary++) {
        write_gltf(binary, "{\"mesh\":0}", "\"mode\":5", 4, "");
        assert_floor("a.gltf", "v 0.9 0 0.9\n", "v 8.1 0 5.1\n");
        /* Mirrored and stretched to x from -18, and then turned so that -x is z. */
        write_gltf(binary,
                   "{\"children\":[1],\"matrix\":[1,0,0,0,0,1,0,0,0,0,1,0,100,5,0,1]},"
                   "{\"mesh\":0,\"scale\":[-2,1,1],\"rotation\":[0,0.5,0,0.5],"
                   "\"translation\":[0,0,30]},{\"mesh\":0}",
                   "\"indices\":1", 4, "");
        assert_floor("a.gltf", "v 100.9 5 30.9\n", "v 105.1 5 47.1\n");
    }
}

/* Shorts from -32767 as shares of 1, for a floor from (-1, -1) to (1, 0) whose last corner is 0 but
 * for its sparse value. */
TEST(a_gltf_file_may_be_quantised_sparse_and_embedded)
{
    write_file("a.gltf",
               "{\"asset\":{\"version\":\"2.0\"},\"scenes\":[{\"nodes\":[0]}],"
               "\"nodes\":[{\"mesh\":0,\"scale\":[6,1,6]}],"
               "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0},\"mode\":6}]}],"
               "\"accessors\":[{\"bufferView\":0,\"componentType\":5122,\"normalized\":true,"
               "\"type\":\"VEC3\",\"count\":4,\"sparse\":{\"count\":1,"
               "\"values\":{\"bufferView\":0,\"byteOffset\":24},"
               "\"indices\":{\"bufferView\":0,\"byteOffset\":30,\"componentType\":5121}}}],"
               "\"bufferViews\":[{\"buffer\":0,\"byteLength\":31}],"
               "\"buffers\":[{\"byteLength\":31,\"uri\":\"data:application/octet-stream;base64,"
               "AYAAAAGAAYAAAAAA/38AAAAAAAAAAAAA/38AAAGAAw==\"}]}");
    assert_floor("a.gltf", "v -5.1 0 -5.1\n", "v 5.1 0 -0.9\n");
}

TEST(a_bad_gltf_file_is_explained)
{
    static const struct {
        const char *nodes, *primitive;
        int count;
        const char *more, *cause;
    } cases[] = {{"{\"mesh\":0}", "\"indices\":1", 5, "", "buffer view 0 is too short"},
                 {"{\"mesh\":0}", "\"indices\":1", 3, "", "past the last vertex"},
                 {"{\"mesh\":0}", "\"indices\":0", 4, "", "wrong type"},
                 {"{\"mesh\":7}", "\"mode\":5", 4, "", "no mesh 7"},
                 {"{\"children\":[0]}", "\"mode\":5", 4, "", "node 0 is in the scene twice"},
                 {"{\"mesh\":0,\"scale\":[1,1]}", "\"mode\":5", 4, "", "transform"},
                 {"{\"mesh\":0}", "\"mode\":1", 4, "", "no faces"},
                 {"{\"mesh\":0}", "\"mode\":5", 4,
                  ",\"extensionsUsed\":[\"KHR_draco_mesh_compression\"]", "uses KHR_draco"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_gltf(false, cases[i].nodes, cases[i].primitive, cases[i].count, cases[i].more);
        assert_refused(GODWIT("mesh", "a.gltf", "a.nav"), 2, cases[i].cause);
    }
    write_gltf(false, "{\"mesh\":0}", "\"mode\":5", 4, "");
    assert_int_equal(remove("a.bin"), 0);
    assert_refused(GODWIT("mesh", "a.gltf", "a.nav"), 2, "a.bin");
}

int main(void)
{
    return RUN_TESTS(scratch_enter, scratch_leave);
}
