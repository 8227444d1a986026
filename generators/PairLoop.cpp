#include "generators/PairLoop.h"

using namespace forall;
using namespace forall::gen;

int64_t PairLoop::getNumWorkers() const {
  int64_t count = 1;
  for (const Split &split : splits)
    count *= split.count.value;
  return count;
}

unsigned PairLoop::getRank() const {
  return llvm::count_if(splits, std::mem_fn(&Split::hasLoop));
}

/// Whether every worker has at least one element in this dimension.
static bool hasNoIdle(const Split &split) {
  return split.getTile() * (split.getNumTiles() - 1) < split.extent.value;
}

SmallVector<Dims> PairLoop::planBody(Builder &b) {
  Choices &choices = b.choices;
  int rank = int(splits.size());
  kind = static_cast<Kind>(choices.weighted({3, 6, 3, 3, rank == 2 ? 4U : 0U}));
  static constexpr StringRef kNames[] = {"copy", "elementwise", "indexed",
                                         "reduction", "matmul"};
  b.note(kNames[static_cast<size_t>(kind)]);
  if (kind >= Kind::Reduction) {
    reduced.value = choices.between(2, 4);
    reduced.isDynamic = splits[0].extent.isDynamic && choices.chance(50);
  }

  Reads plain;
  for (int dim = 0; dim < rank; ++dim)
    plain.push_back({dim});
  if (kind == Kind::Matmul)
    reads = {{{0}, {-1}}, {{-1}, {1}}};
  else
    reads.assign(kind == Kind::Elementwise ? 2 : 1, plain);
  if (kind == Kind::Reduction) {
    Read &read = reads[0][choices.below(rank)];
    const Split &split = splits[read.dim];
    if (rank == 3 || choices.chance(50))
      read.isWindow = !split.isCyclic && !split.isDropped && hasNoIdle(split);
    if (read.isWindow)
      b.note("overlapping-read");
    else
      reads[0].push_back({-1});
  }

  SmallVector<Dims> shapes;
  for (Reads &own : reads) {
    if (own.size() > 1 && b.feature("transposed-read", 20))
      std::rotate(own.begin(), own.begin() + 1, own.end());
    if (Read &read = own[choices.below(own.size())];
        read.dim >= 0 && !read.isWindow && b.feature("strided-read", 10))
      read.stride = 2;
    Dims &dims = shapes.emplace_back();
    for (const Read &read : own)
      dims.push_back(read.dim < 0
                         ? reduced
                         : b.scale(splits[read.dim].extent, read.stride,
                                   read.isWindow ? reduced.value - 1 : 0));
  }
  return shapes;
}

static Range emitRange(Builder &b, const Split &split, const Index &id,
                       int64_t piece) {
  if (!split.hasLoop)
    return {0, split.extent, 1, split.isDropped};
  int64_t tile = split.getTile(), first = piece * split.count.value;
  if (split.isCyclic)
    return {b.scale(id, 1, first), tile, split.getNumTiles(), split.isDropped};
  Range range{b.scale(id, tile, first * tile), tile, 1, split.isDropped};
  if (split.isExact())
    return range;
  range.size = b.affine("min", strfmt("d1 - d0, {0}", tile),
                        {range.offset, split.extent}, tile);
  if (!hasNoIdle(split))
    range.size = b.affine("max", "d0, 0", range.size, tile);
  return range;
}

Ranges PairLoop::emitRanges(Builder &b, ArrayRef<Index> ids,
                            int64_t piece) const {
  Ranges ranges;
  for (auto [split, id] : llvm::zip_equal(splits, ids))
    ranges.push_back(emitRange(b, split, id, split.pieces > 1 ? piece : 0));
  return ranges;
}

Value PairLoop::emitGeneric(Builder &b, ArrayRef<Value> tiles,
                            const Value &init, ArrayRef<Range> ranges) {
  GenericOp op;
  op.inits.push_back({init});
  SmallVector<std::string> loops;
  for (const Range &range : ranges) {
    loops.push_back(range.isDropped ? "" : loopName(op.isReduction.size()));
    if (range.isDropped)
      continue;
    op.isReduction.push_back(false);
    op.inits[0].indices.push_back(loops.back());
  }
  std::string inner = loopName(op.isReduction.size());
  bool reduces = kind >= Kind::Reduction, hasWindow = false;
  if (reduces)
    op.isReduction.push_back(true);
  for (auto [tile, own] : llvm::zip_equal(tiles, reads)) {
    op.inputs.push_back({tile});
    for (const Read &read : own) {
      hasWindow |= read.isWindow;
      if (read.dim < 0 || !loops[read.dim].empty())
        op.inputs.back().indices.push_back(
            read.dim < 0
                ? inner
                : loops[read.dim] + (read.isWindow ? " + " + inner : ""));
    }
  }
  // Nothing else would give the window's length.
  if (hasWindow)
    op.inputs.push_back({b.empty(reduced, init.element), {inner}});

  return op.emit(b, [&](ArrayRef<Value> in, ArrayRef<Value> out) {
    Value value = in[0];
    if (reads.size() > 1)
      value = combine(b, reduces ? Combiner::Mul : chooseCombiner(b.choices),
                      in[0], in[1], limit);
    if (kind == Kind::Indexed) {
      unsigned dim = b.choices.below(ranges.size());
      Index position = ranges[dim].offset;
      if (!loops[dim].empty()) {
        Index local(
            0, true,
            b.define("i", "linalg.index " + loops[dim].substr(1) + " : index"));
        position =
            b.affine("apply", strfmt("d0 + d1 * {0}", ranges[dim].stride.value),
                     {position, local}, 0);
      }
      value = combine(b, Combiner::Add, value,
                      fromIndex(b, b.ssa(position), value.element), limit);
    }
    if (reduces || accumulates)
      value = accumulate(b, Combiner::Add, out[0], value,
                         reduces ? reduced.value : 1, limit);
    return SmallVector<Value>{value};
  })[0];
}

Value PairLoop::emitTile(Builder &b, ArrayRef<Value> operands,
                         ArrayRef<Range> ranges, const Value &output,
                         ArrayRef<Range> outputRanges) {
  SmallVector<Value> tiles;
  bool isPlain = true;
  for (auto [operand, own] : llvm::zip_equal(operands, reads)) {
    Ranges slice;
    for (auto [position, read] : llvm::enumerate(own)) {
      Range range = read.dim < 0 ? Range{0, reduced} : ranges[read.dim];
      range.offset = b.scale(range.offset, read.stride);
      range.stride.value *= read.stride;
      if (read.isWindow)
        range.size = b.scale(range.size, 1, reduced.value - 1);
      slice.push_back(range);
      isPlain &=
          kind == Kind::Matmul
              ? !range.isDropped && (read.dim < 0 || read.dim == int(position))
              : read.dim == int(position);
    }
    tiles.push_back(b.extractSlice(operand, slice));
  }
  bool reduces = kind >= Kind::Reduction;
  bool isSimple = isPlain && !accumulates && !reduces;
  if (isSimple && kind == Kind::Copy && b.feature("bare-slice", 30))
    return tiles[0];

  Value init = isSimple && b.feature("read-as-init", 10)
                   ? tiles[0]
                   : b.extractSlice(output, outputRanges);
  if (reduces && !accumulates)
    init = fill(b, init, b.choices.between(0, 2));
  if (isPlain && b.choices.chance(60)) {
    int64_t product = tiles[0].bound * tiles.back().bound;
    if (isSimple && kind == Kind::Copy)
      return emitNamed(b, "copy", tiles, init, tiles[0].bound);
    if (isSimple && kind == Kind::Elementwise && product <= limit)
      return emitNamed(b, "mul", tiles, init, product);
    if (int64_t bound = init.bound + product * reduced.value;
        kind == Kind::Matmul && bound <= limit)
      return emitNamed(b, "matmul", tiles, init, bound);
  }
  return emitGeneric(b, tiles, init, ranges);
}

/// Writes the lane loop inside a warp's tile, which `warpRanges` receives.
Value PairLoop::emitLanes(Builder &b, ArrayRef<Value> operands,
                          const Value &output, Dims ids, Ranges &warpRanges) {
  size_t last = splits.size() - 1;
  while (!splits[last].hasLoop)
    --last;
  int64_t tile = splits[last].getTile();
  for (auto [dim, split] : llvm::enumerate(splits)) {
    warpRanges.push_back(
        dim == last ? Range{b.scale(ids[dim], tile * lanes), tile * lanes}
                    : emitRange(b, split, ids[dim], 0));
    warpRanges.back().isDropped = false;
  }
  SmallVector<Value> sources(operands);
  if (inWarp)
    sources[0] = inWarp(sources[0], ids[last]);
  Value part = b.extractSlice(output, warpRanges);
  if (fillsWarpTile)
    part = fill(b, part, 1);
  Value shared = part, result = part;
  shared.name = b.fresh("out");
  Index lane(lanes - 1, true, b.fresh("lane"));
  b.open(b.nameResults("r", result) + "scf.forall (" + lane.name + ") in (" +
         Twine(lanes - idleLanes) + ") shared_outs(" + shared.name + " = " +
         part.name + ") -> " + part.type() + " {");
  ids[last] = b.affine("apply", strfmt("d0 * {0} + d1", lanes),
                       {ids[last], lane}, splits[last].count.value - 1);
  Ranges ranges = emitRanges(b, ids, 0), local = ranges;
  for (Range &range : local)
    range = {0, range.size, 1, range.isDropped};
  local[last].offset = b.scale(lane, tile);
  Value value = emitTile(b, sources, ranges, shared, local);
  b.closeForall(b.insertion(value, shared, local),
                (tagsWarps ? "" : tag + ", ") +
                    "mapping = [#iree_gpu.lane_id<0>]");
  result.bound = value.bound;
  return result;
}

Value PairLoop::emit(Builder &b, ArrayRef<Value> operands, const Value &init) {
  Dims ids;
  SmallVector<std::string> ivs, lows, highs;
  int64_t pieces = 1;
  for (const Split &split : splits) {
    ids.emplace_back(split.count.value - 1, true,
                     split.hasLoop ? b.fresh("w") : "");
    pieces *= split.pieces;
    if (!split.hasLoop)
      continue;
    Index count = split.count;
    if (lanes && ivs.size() + 1 == getRank())
      count.value /= lanes;
    int64_t low = ivs.empty() ? lowerBound : 0;
    ivs.push_back(ids.back().name);
    lows.push_back(std::to_string(low));
    highs.push_back(b.mixed(b.scale(count, 1, low)));
  }
  Value shared = init, result = init;
  shared.name = b.fresh("out");
  std::string bounds =
      lowerBound
          ? strfmt("= ({0}) to ({1}) step ({2})", joined(lows), joined(highs),
                   joined(SmallVector<int>(ivs.size(), 1)))
          : "in (" + joined(highs) + ")";
  b.open(b.nameResults("r", result) + "scf.forall (" + joined(ivs) + ") " +
         bounds + " shared_outs(" + shared.name + " = " + init.name + ") -> " +
         init.type() + " {");
  Index &first =
      *llvm::find_if(ids, [](Index &id) { return !id.name.empty(); });
  first = b.scale(first, 1, -lowerBound);

  if (hasSideEffect) {
    std::string one = b.constant(1, Element::named("i32"));
    b.line("memref.store " + one + ", " + b.parameter("memref<i32>") +
           "[] : memref<i32>");
  }
  SmallVector<std::string> insertions;
  for (int64_t piece = 0; piece < pieces && !insertsNothing; ++piece) {
    Ranges ranges = lanes ? Ranges() : emitRanges(b, ids, piece);
    Value value = lanes ? emitLanes(b, operands, shared, ids, ranges)
                        : emitTile(b, operands, ranges, shared, ranges);
    insertions.push_back(b.insertion(value, shared, ranges));
    result.bound = std::max(result.bound, value.bound);
  }
  b.closeForall(insertions, mapping.empty()
                                ? tag
                                : (lanes && !tagsWarps ? "" : tag + ", ") +
                                      "mapping = " + mapping);
  return result;
}
