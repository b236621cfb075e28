// Who reads the name of a setting, and so must change with it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "project/flow/referent.h"

namespace trainargs {

/// Where a setting is given.
struct SettingOrigin {
  /// In a call of a class of arguments. The span is that of its `Code`.
  static SettingOrigin call(const python::Module& module, const Span& span) {
    return {&module, span};
  }
  /// On the command line of this script.
  static SettingOrigin script(const python::Module& module) { return {&module}; }
  /// In a recipe, or for a script that is not known. Code that loads a file of another name is no
  /// reader.
  static SettingOrigin project(std::string recipe_name = {}) {
    return {nullptr, {}, std::move(recipe_name)};
  }

  const python::Module* module = nullptr;
  Span span{};
  std::string recipe_name{};
};

struct Reader {
  enum class Link : std::uint8_t {
    followed,    // an attribute of an object that the origin's arguments are sure to reach
    unfollowed,  // it may be about the setting
  };

  std::string path;                        // as a module has it
  Span span;                               // of the name alone; in a notebook it counts in the code
  const python::Module* module = nullptr;  // null in a script or a recipe
  python::Guard guard = python::Guard::none;
  Link link = Link::unfollowed;
  bool is_write = false;
  bool is_exclusive = false;  // it is followed, and no other object reaches it
  bool is_lookup = false;     // in a mapping or a config that is no arguments object
};

namespace python {

/// A place where code names a setting, whichever origin that may have.
struct Mention {
  enum class Way : std::uint8_t {
    attribute,  // `x.name`
    by_string,  // `getattr(x, "name")`, or `replace(x, name=...)`
    key,        // `x["name"]`, `x.get("name")`, `"name" in x`, or a parameter that `**x` fills
    flag,       // `"--name" in sys.argv`
    loose,      // in a list of names, a template or a magic
  };

  Way way;
  Span span;
  Guard guard;
  bool is_write = false;
  Referents holders{};  // what `x` may be
};

[[nodiscard]] std::vector<Mention> find_mentions(const Module& module, std::string_view name,
                                                 Modules& modules);

}  // namespace python

/// The places in a shell script or a YAML file that pick the key out of a recipe, or override it.
[[nodiscard]] std::vector<Span> find_text_readers(std::string_view text, std::string_view name);

}  // namespace trainargs
