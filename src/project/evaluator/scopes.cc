#include "project/evaluator/scopes.h"

#include <optional>

namespace trainargs::python {
namespace {

bool is_none(const AbstractValue& abstract) {
  return abstract.is == AbstractValue::Is::constant && abstract.value.is_null();
}

/// What a name is if it may be either.
AbstractValue either(const AbstractValue& a, const AbstractValue& b) {
  // `except ImportError: SFTConfig = None` leaves only one value that can be called.
  if (a.is == AbstractValue::Is::symbol && is_none(b)) return a;
  if (b.is == AbstractValue::Is::symbol && is_none(a)) return b;
  const bool same = a.is == b.is && a.id == b.id && a.value == b.value &&
                    kind_name(a.value) == kind_name(b.value);
  return same ? a : AbstractValue();
}

}  // namespace

// Not std::hash: libstdc++ deems it slow, and searches a small table from end to end.
std::size_t Scopes::NameHash::operator()(std::string_view name) const noexcept {
  std::uint32_t hash = 0;
  for (const char c : name) hash = hash * 33 + static_cast<unsigned char>(c);
  return hash;
}

Scopes::Scopes() : scopes_{{Type::immediate, 0}}, blocks_{{0}} {}

void Scopes::enter_scope(Type type, ScopeId parent) {
  scopes_.push_back({type, parent});
  place_.scope = static_cast<ScopeId>(scopes_.size() - 1);
  enter_block();
}

Scopes::BlockId Scopes::enter_block(bool is_loop) {
  blocks_.push_back({place_.block});
  place_.block = static_cast<BlockId>(blocks_.size() - 1);
  if (is_loop) place_.loop = place_.block;
  return place_.block;
}

void Scopes::leave(const Place& outer) {
  blocks_[place_.block].is_open = false;
  place_ = outer;
}

void Scopes::bind(std::string_view name, Binding binding) {
  binding.block = place_.block;
  scopes_[place_.scope].names[name].push_back(std::move(binding));
}

Scopes::Found Scopes::find(std::string_view name) const {
  Found found;
  for (ScopeId at = place_.scope;; at = scopes_[at].parent) {
    const Scope& scope = scopes_[at];
    if (!scope.names.empty() && (scope.type != Type::class_body || at == place_.scope)) {
      if (const auto entry = scope.names.find(name); entry != scope.names.end()) {
        found.bindings = &entry->second;
        return found;
      }
    }
    if (at == 0) return found;
    found.from_function = found.from_function || scope.type == Type::function;
  }
}

const std::vector<Binding>* Scopes::bindings(std::string_view name) const {
  return find(name).bindings;
}

bool Scopes::is_hidden(BlockId block) const {
  while (block != 0 && !blocks_[block].is_hidden) block = blocks_[block].parent;
  return block != 0;
}

AbstractValue Scopes::look_up(std::string_view name, const Found& found) const {
  constexpr std::ptrdiff_t kMostCompared = 64;
  const auto [all, from_function] = found;
  if (!all || (!distrusted_.empty() && distrusted_.contains(name))) return {};
  if (all->size() == 1 && (from_function || !is_hidden(all->front().block)))
    return all->front().abstract;  // as for most names
  std::optional<AbstractValue> abstract;
  for (auto binding = all->rbegin(); binding != all->rend(); ++binding) {
    if (binding - all->rbegin() >= kMostCompared) return {};
    if (!from_function && is_hidden(binding->block)) continue;
    abstract = abstract ? either(*abstract, binding->abstract) : binding->abstract;
    if (abstract->is == AbstractValue::Is::unknown) break;
    // An open block has run up to here. A function may be called between any two bindings.
    if (!from_function && blocks_[binding->block].is_open) break;
  }
  return abstract.value_or(AbstractValue());
}

std::span<const NodeId> Scopes::sites_reaching(std::string_view name, const Found& found) {
  constexpr std::ptrdiff_t kMostListed = 16;
  const auto [all, from_function] = found;
  sites_.clear();
  if (!all) return sites_;
  if (!distrusted_.empty() && distrusted_.contains(name)) sites_.push_back(0);
  for (auto binding = all->rbegin(); binding != all->rend(); ++binding) {
    if (binding - all->rbegin() == kMostListed) {
      sites_.push_back(0);
      break;
    }
    if (!from_function && is_hidden(binding->block)) continue;
    sites_.push_back(binding->site);
    if (!from_function && blocks_[binding->block].is_open) break;
  }
  return sites_;
}

}  // namespace trainargs::python
