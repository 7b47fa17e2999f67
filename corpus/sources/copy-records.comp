#version 450
// Copies nested structs between differently laid out blocks and locals, which takes OpCopyLogical.
// build: 1.4
layout(local_size_x = 1) in;
struct Range { int low; int high; };
struct Record { Range ranges[2]; uint tag; };
layout(set = 0, binding = 0, std140) uniform Source { Record record; } source;
layout(set = 0, binding = 1, std430) buffer Result { Record records[2]; } result;

Range ordered(Range range) {
  return range.low <= range.high ? range : Range(range.high, range.low);
}

void widen(inout Record record, Range by) {
  record.ranges[record.tag & 1u] = Range(min(record.ranges[0].low, by.low), max(record.ranges[1].high, by.high));
  record.tag += 3u;
}

void main() {
  Record record = source.record;
  widen(record, ordered(result.records[0].ranges[1]));
  result.records[0] = record;
  widen(record, ordered(record.ranges[0]));
  result.records[1] = record;
}
