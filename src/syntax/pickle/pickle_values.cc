#include "syntax/pickle/pickle_values.h"

#include <algorithm>
#include <bit>

#include "base/failure.h"
#include "base/json_text.h"
#include "base/text.h"
#include "syntax/pickle/pickle_imports.h"
#include "syntax/pickle/pickle_scalars.h"

namespace trainargs::pickle {
namespace {

Value left_out(std::string label) { return Unknown{Unknown::Kind::object, std::move(label)}; }

bool is_plain(Kind kind) {
  return kind == Kind::none || kind == Kind::boolean || kind == Kind::integer || kind == Kind::real;
}

bool ends_with_any(std::string_view name, std::initializer_list<std::string_view> endings) {
  return std::ranges::any_of(endings, [&](std::string_view end) { return name.ends_with(end); });
}

bool is_config_class(std::string_view name) {
  return ends_with_any(name, {"Config", "Arguments", "Args", "Params", "Options", "Settings",
                              "Namespace", "PartialState", "Kwargs", "Dict", "dict"});
}

/// Some classes are pickled as a call to a helper, whose name would tell the user little.
std::string class_built_by(std::string name) {
  if (is_tensor_builder(name)) return std::string(kTensor);
  if (name == "_codecs.encode") return "builtins.bytes";
  if (name.starts_with("numpy.") && ends_with_any(name, {"._reconstruct", "._frombuffer"})) {
    return "numpy.ndarray";
  }
  return name;
}

class Converter {
 public:
  Converter(const Graph& graph, std::size_t pickle_bytes) : graph_(graph), spare_(pickle_bytes) {}

  Value convert(NodeId id) {
    Value value = value_of(id);
    if (value.unknown()) budget_.spend(0, value.unknown()->label.size());
    return value;
  }

 private:
  /// Becomes an entry where that is to stand, which spares moving its key and its value.
  struct Member {
    Converter& converter;
    std::string_view key;
    NodeId value;

    operator Entry() const { return {key, converter.member(value)}; }
  };

  static Value plain_value(const Node& node) {
    if (node.kind == Kind::boolean) return node.bits != 0;
    if (node.kind == Kind::integer) return node.bits;
    return node.kind == Kind::real ? Value(std::bit_cast<double>(node.bits)) : Value();
  }

  Value value_of(NodeId id) {
    const Node& node = graph_[id];
    budget_.spend(1, node.kind == Kind::bytes ? 0 : node.text.size());
    if (is_plain(node.kind)) return plain_value(node);
    switch (node.kind) {
      case Kind::big_integer: return big_integer_value(node.text);
      case Kind::decimal: return BigInteger{std::string(node.text)};
      case Kind::string: return checked_text(node);
      case Kind::bytes: return left_out("builtins.bytes");
      case Kind::external: return left_out("external data");
      case Kind::global: return global(graph_.name(id));
      default: return nested(id);
    }
  }

  Value nested(NodeId id) {
    if (std::ranges::find(open_, id) != open_.end()) return left_out("a reference to itself");
    require_depth(open_.size() + 1);
    open_.push_back(id);
    Value value = graph_[id].kind == Kind::call ? object(id) : items(id);
    open_.pop_back();
    return value;
  }

  static Value global(std::string name) {
    // Transformers and TRL take a dtype by its bare name.
    if (is_torch_dtype(name)) return Value(last_part(name, '.')).as(Form::foreign);
    return left_out(std::move(name));
  }

  Value items(NodeId id) {
    const std::span<const NodeId> all = graph_.items(id);
    if (graph_[id].keyed) return mapping(all);
    List list;
    for (const NodeId item : all) list.push_back(convert(item));
    return Value(std::move(list)).as(graph_[id].kind == Kind::set ? Form::foreign : Form::none);
  }

  Value member(NodeId id) {
    const bool is_attribute = open_.size() == (graph_[open_[0]].kind == Kind::call ? 2 : 1);
    return is_attribute ? attribute(id) : convert(id);
  }

  /// An attribute of the pickled object that is too large is left out, so that the rest is read.
  Value attribute(NodeId id) {
    constexpr std::size_t kSmall = 1000;
    constexpr std::size_t kTextPerByte = 8;  // a pickle names a repeated key in two bytes
    // A large attribute must leave room for the small ones after it.
    constexpr std::size_t kMostAfterLarge = limits::kExpandedValues / 10 * 9;
    const ExpansionBudget before = budget_;
    const std::size_t depth = open_.size();
    try {
      Value value = convert(id);
      if (budget_.values() - before.values() > kSmall && budget_.values() > kMostAfterLarge)
        fail_limit("the expanded number of values", kMostAfterLarge);
      return value;
    } catch (const ReadFailure& failure) {
      const std::size_t values = budget_.values() - before.values();
      const std::size_t text = (budget_.text_bytes() - before.text_bytes()) / kTextPerByte;
      // Real data takes as much room in the file; what only expands to this size is refused.
      const std::size_t size = std::max(values, text);
      if (failure.finding().rule != Rule::limit_exceeded || size <= kSmall || size > spare_) throw;
      spare_ -= size;
      budget_ = before;
      open_.resize(depth);
      return left_out("a value of this size");
    }
  }

  Value mapping(std::span<const NodeId> pairs) {
    constexpr std::size_t kLargestReserved = 1024;
    Mapping mapping;
    mapping.reserve(std::min(pairs.size() / 2, kLargestReserved));
    Form form = Form::none;
    for (std::size_t i = 0; i < pairs.size(); i += 2) {
      const Node& key = graph_[pairs[i]];
      if (key.kind == Kind::string) {
        budget_.spend(0, key.text.size());
        const Entry& entry = mapping.emplace_back(Member{*this, key.text, pairs[i + 1]});
        if (!entry.key.field()) require_utf8(key);
        continue;
      }
      const Value other = convert(pairs[i]);
      if (other.list() || other.mapping() || other.unknown()) {
        budget_.spend((pairs.size() - i) / 2, 0);
        return left_out("builtins.dict");
      }
      // As json.dumps would.
      mapping.push_back(
          {other.string() ? *other.string() : json_line(other), member(pairs[i + 1])});
      form = Form::foreign;
    }
    merge_duplicates(mapping);
    return Value(std::move(mapping)).as(form);
  }

  /// The dict of an object's attributes. With __slots__ the state is a pair of dicts.
  [[nodiscard]] NodeId attributes_of(const Node& object) {
    if (graph_[object.state].kind != Kind::tuple) return object.state;
    const std::span<const NodeId> pair = graph_.items(object.state);
    budget_.spend(pair.size(), 0);
    return pair.size() == 2 && graph_[pair[0]].kind == Kind::none ? pair[1] : kAbsent;
  }

  Value object(NodeId id) {
    const Node& node = graph_[id];
    std::string name = class_of(graph_, id);
    const std::span<const NodeId> arguments = graph_.items(node.arguments);
    budget_.spend(arguments.size(), 0);
    if (node.state == kAbsent && node.item_count == 0) {
      if (std::optional<Value> scalar = scalar_object(graph_, name, arguments)) {
        budget_.spend(0, scalar->text().size());
        return std::move(*scalar);
      }
      if (among({"builtins.set", "builtins.frozenset"}, name) && arguments.size() == 1) {
        return convert(arguments[0]).as(Form::foreign);
      }
      if (among({"collections.OrderedDict", "collections.defaultdict"}, name)) return Mapping();
    }
    if (node.item_count != 0) return items(id);  // a subclass of dict or list
    const NodeId attributes = attributes_of(node);
    const bool wanted =
        open_.size() == 1 || is_config_class(name) || is_small_record(name, attributes);
    if (graph_[attributes].kind != Kind::dict || !wanted) {
      return left_out(class_built_by(std::move(name)));
    }
    Value value = convert(attributes);
    if (Mapping* members = value.mapping(); members && name.ends_with(".BitsAndBytesConfig")) {
      // It keeps two constructor arguments behind properties, and would not take them back so.
      for (Entry& entry : *members) {
        if (entry.key.starts_with("_load_in_")) entry.key = entry.key.substr(1);
      }
    }
    return std::move(value).as(Form::object);
  }

  /// A user's own dataclass, as opposed to a tokenizer or a model.
  bool is_small_record(std::string_view name, NodeId attributes) {
    if (contains(name, "Tokenizer") || contains(name, "Processor") || name.starts_with("torch.")) {
      return false;
    }
    constexpr std::size_t kMostValues = 256;
    std::vector<NodeId> pending{attributes};
    for (std::size_t seen = 0; seen < pending.size(); ++seen) {
      const Node& node = graph_[pending[seen]];
      if (node.kind == Kind::external || node.kind == Kind::bytes || node.state != kAbsent)
        return false;
      const std::span<const NodeId> items = graph_.items(pending[seen]);
      if (pending.size() + items.size() > kMostValues) return false;
      pending.insert(pending.end(), items.begin(), items.end());
    }
    return true;
  }

  const Graph& graph_;
  std::size_t spare_;  // how much may still be read and then left out
  ExpansionBudget budget_;
  std::vector<NodeId> open_;
};

}  // namespace

std::string class_of(const Graph& graph, NodeId id) {
  const Node& node = graph[id];
  if (node.kind == Kind::dict) return "dict";
  std::string name = graph.name(node.head);
  // Protocols 0 and 1 build an object through a helper that takes the class.
  if (name.starts_with("copyreg._")) return graph.name(graph.first(node.arguments));
  return name.empty() ? "object" : name;
}

Value to_value(const Graph& graph, NodeId root, std::size_t pickle_bytes) {
  return Converter(graph, pickle_bytes).convert(root);
}

}  // namespace trainargs::pickle
