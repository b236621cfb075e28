#include "syntax/pickle/pickle_machine.h"

#include <bit>
#include <span>
#include <utility>

#include "base/failure.h"
#include "base/limits.h"
#include "base/text.h"
#include "syntax/numbers.h"
#include "syntax/pickle/pickle_escapes.h"

namespace trainargs::pickle {
namespace {

// The names are those of Python's pickletools.
enum class Op : unsigned char {
  mark = '(',
  stop = '.',
  pop = '0',
  pop_mark = '1',
  dup = '2',
  float_text = 'F',
  int_text = 'I',
  binint = 'J',
  binint1 = 'K',
  long_text = 'L',
  binint2 = 'M',
  none = 'N',
  persid = 'P',
  binpersid = 'Q',
  reduce = 'R',
  string = 'S',
  binstring = 'T',
  short_binstring = 'U',
  unicode = 'V',
  binunicode = 'X',
  append = 'a',
  build = 'b',
  global = 'c',
  dict = 'd',
  empty_dict = '}',
  appends = 'e',
  get = 'g',
  binget = 'h',
  inst = 'i',
  long_binget = 'j',
  list = 'l',
  empty_list = ']',
  obj = 'o',
  put = 'p',
  binput = 'q',
  long_binput = 'r',
  setitem = 's',
  tuple = 't',
  empty_tuple = ')',
  setitems = 'u',
  binfloat = 'G',
  binbytes = 'B',
  short_binbytes = 'C',
  proto = 0x80,
  newobj,
  ext1,
  ext2,
  ext4,
  tuple1,
  tuple2,
  tuple3,
  newtrue,
  newfalse,
  long1,
  long4,
  short_binunicode,
  binunicode8,
  binbytes8,
  empty_set,
  additems,
  frozenset,
  newobj_ex,
  stack_global,
  memoize,
  frame,
  bytearray8,
  next_buffer,
  readonly_buffer,
};

constexpr std::uint64_t kHighestProtocol = 5;

class Machine {
 public:
  Machine(std::string_view bytes, Graph& graph) : bytes_(bytes), graph_(graph) {
    constexpr std::size_t kTypical = 320;
    stack_.reserve(kTypical);
    memo_.resize(kTypical, kAbsent);
  }

  NodeId run() {
    for (;;) {
      opcode_at_ = at_;
      const auto op = static_cast<Op>(take(1)[0]);
      if (op == Op::stop) return pop();
      if (!object(op) && !memo(op) && !container(op) && !scalar(op) && !housekeeping(op))
        fail("an unknown opcode");
    }
  }

  [[nodiscard]] std::size_t consumed() const { return at_; }

 private:
  bool memo(Op op) {
    switch (op) {
      case Op::binput: return remember(number(1));
      case Op::binget: return recall(number(1));
      case Op::long_binput: return remember(number(4));
      case Op::put: return remember(decimal_index());
      case Op::memoize: return remember(memo_count_);
      case Op::long_binget: return recall(number(4));
      case Op::get: return recall(decimal_index());
      default: return false;
    }
  }

  bool scalar(Op op) {
    switch (op) {
      case Op::none: return bits(Kind::none, 0);
      case Op::newfalse: return bits(Kind::boolean, 0);
      case Op::newtrue: return bits(Kind::boolean, 1);
      case Op::binunicode: return text(Kind::string, take(number(4)));
      case Op::short_binunicode: return text(Kind::string, take(number(1)));
      case Op::binunicode8: return text(Kind::string, take(number(8)));
      case Op::binstring: return text(Kind::string, take(number(4)));
      case Op::short_binstring: return text(Kind::string, take(number(1)));
      case Op::unicode: return text(Kind::string, graph_.keep(decode_raw_unicode(line())));
      case Op::string: return text(Kind::string, graph_.keep(decode_quoted_bytes(line())));
      case Op::binbytes: return text(Kind::bytes, take(number(4)));
      case Op::short_binbytes: return text(Kind::bytes, take(number(1)));
      case Op::binbytes8:
      case Op::bytearray8: return text(Kind::bytes, take(number(8)));
      case Op::binint1: return bits(Kind::integer, number(1));
      case Op::binint2: return bits(Kind::integer, number(2));
      case Op::binint: return signed_integer(take(4));
      case Op::long1: return signed_integer(take(number(1)));
      case Op::long4: return signed_integer(take(number(4)));
      case Op::int_text:
      case Op::long_text: return integer_text(line());
      case Op::binfloat: return bits(Kind::real, __builtin_bswap64(number(8)));
      case Op::float_text: {
        const std::optional<double> real = parse_float(line());
        if (!real) fail("a malformed float");
        return bits(Kind::real, std::bit_cast<std::uint64_t>(*real));
      }
      default: return false;
    }
  }

  bool container(Op op) {
    switch (op) {
      case Op::empty_list: return collect(Kind::list, stack_.size());
      case Op::empty_tuple: return collect(Kind::tuple, stack_.size());
      case Op::empty_dict: return collect(Kind::dict, stack_.size());
      case Op::empty_set: return collect(Kind::set, stack_.size());
      case Op::tuple1: return collect(Kind::tuple, below_top(1));
      case Op::tuple2: return collect(Kind::tuple, below_top(2));
      case Op::tuple3: return collect(Kind::tuple, below_top(3));
      case Op::list: return collect(Kind::list, pop_mark());
      case Op::tuple: return collect(Kind::tuple, pop_mark());
      case Op::dict: return collect(Kind::dict, pop_mark());
      case Op::frozenset: return collect(Kind::set, pop_mark());
      case Op::append: return extend(Kind::list, below_top(1));
      case Op::appends: return extend(Kind::list, pop_mark());
      case Op::additems: return extend(Kind::set, pop_mark());
      case Op::setitem: return extend(Kind::dict, below_top(2));
      case Op::setitems: return extend(Kind::dict, pop_mark());
      default: return false;
    }
  }

  bool object(Op op) {
    switch (op) {
      case Op::global: return push(global_from_lines());
      case Op::stack_global: return combine(Kind::global);
      case Op::newobj_ex: pop(); return combine(Kind::call);
      case Op::newobj:
      case Op::reduce: return combine(Kind::call);
      case Op::inst: {
        const NodeId head = global_from_lines();
        collect(Kind::tuple, pop_mark());
        const NodeId arguments = pop();
        return push(graph_.add({.kind = Kind::call, .head = head, .arguments = arguments}));
      }
      case Op::obj: {
        const std::size_t head = pop_mark();
        if (head == stack_.size()) fail("an object without a class");
        collect(Kind::tuple, head + 1);
        return combine(Kind::call);
      }
      case Op::build: {
        const NodeId state = pop();
        if (graph_[top()].kind != Kind::call) fail("attributes for something that is no object");
        graph_[top()].state = state;
        return true;
      }
      case Op::persid: return text(Kind::external, line());
      case Op::binpersid: pop(); return bits(Kind::external, 0);
      case Op::next_buffer: return bits(Kind::external, 0);
      case Op::ext1: return extension(1);
      case Op::ext2: return extension(2);
      case Op::ext4: return extension(4);
      default: return false;
    }
  }

  bool housekeeping(Op op) {
    switch (op) {
      case Op::mark:
        if (marks_.size() >= limits::kPickleObjects) fail_stack();
        marks_.push_back(static_cast<std::uint32_t>(stack_.size()));
        return true;
      case Op::pop:
        if (stack_.size() > floor()) {
          pop();
        } else {
          pop_mark();
        }
        return true;
      case Op::pop_mark: stack_.resize(pop_mark()); return true;
      case Op::dup: return push(top());
      case Op::proto:
        if (number(1) > kHighestProtocol) fail("a protocol newer than 5");
        return true;
      case Op::frame: number(8); return true;
      case Op::readonly_buffer: top(); return true;
      default: return false;
    }
  }

  [[noreturn, gnu::noinline]] void fail(std::string_view what) const {
    fail_corrupt(concat("its pickle has ", what, " at byte ", std::to_string(opcode_at_)));
  }
  [[noreturn, gnu::noinline]] void fail_at_end() const {
    fail_truncated(
        concat("its pickle ends at byte ", std::to_string(bytes_.size()), ", unfinished"));
  }
  [[noreturn]] static void fail_stack() {
    fail_limit("the height of the pickle's stack", limits::kPickleObjects);
  }

  std::string_view take(std::uint64_t size) {
    if (size > bytes_.size() - at_) fail_at_end();
    at_ += size;
    return {bytes_.data() + at_ - size, size};
  }

  std::uint64_t number(std::size_t size) { return little_endian(take(size)); }

  std::string_view line() {
    const std::size_t end = bytes_.find('\n', at_);
    if (end == std::string_view::npos) fail_at_end();
    const std::string_view whole = take(end + 1 - at_);
    return whole.substr(0, whole.size() - 1);
  }

  std::uint64_t decimal_index() {
    const std::optional<Value> index = parse_integer(line());
    if (!index || !index->integer() || *index->integer() < 0) fail("a malformed memo index");
    return static_cast<std::uint64_t>(*index->integer());
  }

  bool push(NodeId node) {
    if (stack_.size() >= limits::kPickleObjects) fail_stack();
    stack_.push_back(node);
    return true;
  }
  bool text(Kind kind, std::string_view value) {
    return push(graph_.add({.kind = kind, .text = value}));
  }
  bool bits(Kind kind, std::uint64_t value) {
    return push(graph_.add({.kind = kind, .bits = static_cast<std::int64_t>(value)}));
  }

  bool signed_integer(std::string_view bytes) {
    if (bytes.size() > sizeof(std::int64_t)) return text(Kind::big_integer, bytes);
    std::uint64_t value = little_endian(bytes);
    if (!bytes.empty() && bytes.size() < sizeof value && (value >> (8 * bytes.size() - 1)) != 0) {
      value |= ~std::uint64_t{0} << (8 * bytes.size());
    }
    return bits(Kind::integer, value);
  }

  bool integer_text(std::string_view digits) {
    if (digits == "00" || digits == "01") return bits(Kind::boolean, digits == "01" ? 1 : 0);
    if (digits.ends_with('L')) digits.remove_suffix(1);
    const std::optional<Value> value = parse_integer(digits);
    if (!value) fail("a malformed integer");
    if (value->integer()) return bits(Kind::integer, static_cast<std::uint64_t>(*value->integer()));
    return text(Kind::decimal, graph_.keep(value->big_integer()->digits));
  }

  NodeId global_from_lines() {
    const NodeId module = graph_.add({.kind = Kind::string, .text = line()});
    const NodeId name = graph_.add({.kind = Kind::string, .text = line()});
    return graph_.add({.kind = Kind::global, .head = module, .arguments = name});
  }

  /// A global that only the writer's copyreg registry could name.
  bool extension(std::size_t size) {
    text(Kind::string, "copyreg");
    text(Kind::string, graph_.keep(concat("extension_", std::to_string(number(size)))));
    return combine(Kind::global);
  }

  bool combine(Kind kind) {
    const NodeId arguments = pop();
    const NodeId head = pop();
    const bool named = graph_[head].kind == Kind::string && graph_[arguments].kind == Kind::string;
    if (kind == Kind::global && !named) fail("a name that is no string");
    return push(graph_.add({.kind = kind, .head = head, .arguments = arguments}));
  }

  [[nodiscard]] std::size_t floor() const { return marks_.empty() ? 0 : marks_.back(); }

  [[nodiscard]] std::size_t below_top(std::size_t count) const {
    if (stack_.size() < floor() + count) fail("an opcode without its operands");
    return stack_.size() - count;
  }
  NodeId top() { return stack_[below_top(1)]; }
  NodeId pop() {
    const NodeId node = top();
    stack_.pop_back();
    return node;
  }
  std::size_t pop_mark() {
    if (marks_.empty()) fail("an opcode without its mark");
    const std::size_t from = marks_.back();
    marks_.pop_back();
    return from;
  }

  void move_items(NodeId target, Kind kind, std::size_t from) {
    const bool keyed = kind == Kind::dict;
    if (keyed && (stack_.size() - from) % 2 != 0) fail("a key without a value");
    if (graph_[target].item_count != 0 && graph_[target].keyed != keyed) fail("mixed items");
    graph_[target].keyed = keyed;
    graph_.append(target, std::span(stack_).subspan(from));
    stack_.resize(from);
  }

  bool collect(Kind kind, std::size_t from) {
    const NodeId target = graph_.add({.kind = kind});
    move_items(target, kind, from);
    return push(target);
  }

  bool extend(Kind kind, std::size_t from) {
    if (from <= floor()) fail("items without a container");
    const NodeId target = stack_[from - 1];
    if (graph_[target].kind != kind && graph_[target].kind != Kind::call) {
      fail("items for the wrong kind of container");
    }
    move_items(target, kind, from);
    return true;
  }

  [[gnu::noinline]] void grow_memo(std::size_t index) {
    memo_.resize(std::bit_ceil(index + 1), kAbsent);
  }

  bool remember(std::uint64_t index) {
    if (index >= limits::kPickleObjects)
      fail_limit("a memo index of the pickle", limits::kPickleObjects);
    if (index >= memo_.size()) grow_memo(index);
    if (std::exchange(memo_[index], top()) == kAbsent) ++memo_count_;
    return true;
  }

  bool recall(std::uint64_t index) {
    if (index >= memo_.size() || memo_[index] == kAbsent) fail("a reference to nothing");
    return push(memo_[index]);
  }

  std::string_view bytes_;
  Graph& graph_;
  std::size_t at_ = 0;
  std::size_t opcode_at_ = 0;
  std::vector<NodeId> stack_;
  std::vector<std::uint32_t> marks_;
  std::vector<NodeId> memo_;
  std::size_t memo_count_ = 0;
};

}  // namespace

// Flattened, since the calls for each opcode would cost more than its work.
[[gnu::flatten]] NodeId load(std::string_view& bytes, Graph& graph) {
  Machine machine(bytes, graph);
  const NodeId root = machine.run();
  bytes.remove_prefix(machine.consumed());
  return root;
}

}  // namespace trainargs::pickle
