#include "project/index/lineage.h"

#include <algorithm>

namespace trainargs::python {
namespace {

class Tracer {
 public:
  explicit Tracer(Modules* modules) : modules_(modules) {}

  void add(std::string_view symbol, const Module& module) {
    if (follow(symbol, module)) return;
    if (!symbol.starts_with("*.")) {
      lineage_.outside.emplace_back(symbol.starts_with('.') || local_class(symbol) ? "" : symbol);
      return;
    }
    for (const std::string& starred : module.program.star_imports) {
      lineage_.outside.push_back(starred.starts_with('.') ? "" : concat(starred, symbol.substr(1)));
    }
  }

  [[nodiscard]] Lineage take() { return std::move(lineage_); }

 private:
  /// False if the project does not have the symbol.
  bool follow(std::string_view symbol, const Module& module) {
    constexpr std::size_t kMostSteps = 150;  // modules may import each other
    if (++steps_ > kMostSteps) return false;
    if (const std::optional<std::size_t> index = local_class(symbol)) {
      const ClassDefinition& definition = module.program.classes[*index];
      if (std::ranges::count(lineage_.own, &definition) > 0) return true;
      lineage_.own.push_back(&definition);
      lineage_.homes.push_back(&module);
      for (const std::string& base : definition.bases) add(base, module);
      return true;
    }
    if (symbol.starts_with("*.")) return follow_stars(symbol.substr(2), module);
    const std::size_t dot = symbol.rfind('.');
    if (!modules_ || dot == std::string_view::npos) return false;
    const bool only_dots = symbol.find_first_not_of('.') > dot;
    const Module* home = modules_->find(module.path, symbol.substr(0, only_dots ? dot + 1 : dot));
    if (!home || home->path == module.path) return false;
    const auto exported = home->program.exports.find(symbol.substr(dot + 1));
    if (exported == home->program.exports.end()) return follow_stars(symbol.substr(dot + 1), *home);
    add(exported->second, *home);
    return true;
  }

  bool follow_stars(std::string_view name, const Module& module) {
    const std::vector<std::string>& stars = module.program.star_imports;
    return std::any_of(stars.rbegin(), stars.rend(), [&](const std::string& starred) {
      return follow(concat(starred, starred.ends_with('.') ? "" : ".", name), module);
    });
  }

  Modules* modules_;
  Lineage lineage_;
  std::size_t steps_ = 0;
};

}  // namespace

Lineage lineage_of(std::string_view symbol, const Module& module, Modules* modules) {
  Tracer tracer(modules);
  tracer.add(symbol, module);
  return tracer.take();
}

}  // namespace trainargs::python
