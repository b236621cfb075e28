#include "syntax/pickle/pickle_imports.h"

#include "base/text.h"

namespace trainargs::pickle {

bool is_torch_dtype(std::string_view name) {
  if (!name.starts_with("torch.")) return false;
  name.remove_prefix(std::string_view("torch.").size());
  const std::size_t digit = name.find_first_of("123456789");
  return name == "bool" || (digit != std::string_view::npos &&
                            among({"float", "bfloat", "int", "uint", "qint", "quint", "complex"},
                                  name.substr(0, digit)));
}

bool is_tensor_builder(std::string_view name) {
  return name.starts_with("torch._utils._rebuild_") || name.starts_with("torch._tensor._rebuild_");
}

bool is_expected_import(std::string_view name) {
  const std::string_view package = name.substr(0, name.find('.'));
  const std::string_view leaf = last_part(name, '.');
  if (package == "builtins") {
    return among(
        {"set", "frozenset", "getattr", "object", "dict", "list", "tuple", "str", "unicode", "int",
         "long", "float", "bool", "bytes", "bytearray", "complex", "range", "xrange", "slice"},
        leaf);
  }
  if (among({"os",       "posix",     "nt",        "subprocess", "sys",        "socket",
             "shutil",   "runpy",     "importlib", "pickle",     "_pickle",    "marshal",
             "ctypes",   "pty",       "code",      "types",      "webbrowser", "multiprocessing",
             "asyncio",  "threading", "pdb",       "bdb",        "timeit",     "profile",
             "cProfile", "trace",     "urllib",    "http",       "ftplib",     "smtplib",
             "requests", "httpx",     "aiohttp",   "io",         "_io",        "zipfile",
             "tarfile",  "venv",      "pip",       "operator",   "_operator"},
            package)) {
    return false;
  }
  if (!leaf.empty() && is_upper(leaf[0])) return true;  // a class
  return is_torch_dtype(name) || is_tensor_builder(name) || package == "datetime" ||
         (package == "numpy" &&
          among({"scalar", "dtype", "ndarray", "_reconstruct", "_frombuffer"}, leaf)) ||
         among({"torch.device", "_codecs.encode", "copyreg._reconstructor", "copyreg.__newobj__",
                "collections.defaultdict", "collections.deque", "re._compile", "logging.getLogger"},
               name);
}

}  // namespace trainargs::pickle
