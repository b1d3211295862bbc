extends SceneTree
## Times AStarGrid2D and GodwitGrid2D on the Moving AI maps in the folder that follows --, or on a
## generated one. It prints the parts of the row `bind-godot`.

const QUERIES = 40
const ROUNDS = 5
const MODES = {
	"no corner cutting": AStarGrid2D.DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES,
	"Godot's default": AStarGrid2D.DIAGONAL_MODE_ALWAYS,
}


## Where the kernel counts it, this is the thread's own time, which a busy machine does not stretch.
func microseconds():
	var file = FileAccess.open("/proc/thread-self/schedstat", FileAccess.READ)
	OS.delay_usec(1)  # the count is brought up to date when the thread sleeps
	return int(file.get_line().get_slice(" ", 0)) / 1e3 if file else float(Time.get_ticks_usec())


func read_level(path):
	var rows = FileAccess.get_file_as_string(path).replace("\r", "").split("\n", false).slice(4)
	var lines = FileAccess.get_file_as_string(path + ".scen").split("\n", false).slice(1)
	var queries = []
	for i in QUERIES:
		var f = lines[int((i + 0.5) * lines.size() / QUERIES)].split("\t")
		queries.append([Vector2i(int(f[4]), int(f[5])), Vector2i(int(f[6]), int(f[7]))])
	return {"rows": rows, "queries": queries}


func generate_level():
	var noise = FastNoiseLite.new()
	var is_open = func(id): return noise.get_noise_2dv(id) < 0.2
	var letter = func(x, y): return "." if is_open.call(Vector2(x, y)) else "@"
	var rows = range(512).map(func(y): return "".join(range(512).map(letter.bind(y))))
	seed(1)
	var ids = range(999).map(func(_i): return Vector2i(randi() % 512, randi() % 512)).filter(is_open)
	return {"rows": rows, "queries": range(QUERIES).map(func(i): return ids.slice(2 * i, 2 * i + 2))}


func fill(grid, rows):
	grid.region = Rect2i(0, 0, rows[0].length(), rows.size())
	grid.default_estimate_heuristic = AStarGrid2D.HEURISTIC_OCTILE  # the best that it has
	grid.update()
	for y in rows.size():
		for x in rows[y].length():
			if not rows[y][x] in ".GS":
				grid.set_point_solid(Vector2i(x, y))
	return grid


func length(path):
	var sum = 0.0
	for i in range(1, path.size()):
		sum += path[i].distance_to(path[i - 1])
	return sum


func _init():
	var arguments = OS.get_cmdline_user_args()
	var levels = []
	if DirAccess.dir_exists_absolute(arguments[0]):
		for file in DirAccess.get_files_at(arguments[0]):
			if file.ends_with(".map"):
				levels.append(read_level(arguments[0].path_join(file)))
	else:
		levels.append(generate_level())

	for level in levels:
		level.grids = [AStarGrid2D.new(), GodwitGrid2D.new()].map(fill.bind(level.rows))
	quit(0 if MODES.keys().all(measure.bind(levels)) else 1)


func measure(mode, levels):
	for level in levels:
		for grid in level.grids:
			grid.diagonal_mode = MODES[mode]
		for q in level.queries:
			var lengths = level.grids.map(func(grid): return length(grid.get_point_path(q[0], q[1])))
			if absf(lengths[0] - lengths[1]) > 1e-4 * lengths[0]:
				printerr("the lengths from %s to %s differ: %s" % (q + [lengths]))
				return false

	var rounds = []
	for i in ROUNDS:
		var spent = [0.0, 0.0]
		for level in levels:
			for side in 2:
				var grid = level.grids[side]
				var began = microseconds()
				for q in level.queries:
					grid.get_point_path(q[0], q[1])
				spent[side] += (microseconds() - began) / (QUERIES * levels.size())
		rounds.append(spent)
	rounds.sort_custom(func(a, b): return a[0] / a[1] < b[0] / b[1])
	print("%s\tAStarGrid2D\t%f\tours\t%f\tus" % ([mode] + rounds[ROUNDS >> 1]))
	return true
