project('rapidjson', version: '1.1.0')

# GCC 14 and clang 19 refuse a function of document.h that assigns to a constant, and that nothing
# calls. So we compile against a copy of the headers without it.
run_command(find_program('python3'), 'copy_headers.py', meson.current_build_dir(), check: true)

rapidjson_dep = declare_dependency(include_directories: '.')
