project('trainargs', 'cpp',
  version: '1.0.0',
  license: 'Apache-2.0',
  meson_version: '>=1.0',
  default_options: ['cpp_std=c++20', 'buildtype=release', 'optimization=2', 'b_ndebug=if-release', 'b_staticpic=false'])

cpp = meson.get_compiler('cpp')

# Only for developers, so that a newer compiler never breaks a user's build.
if get_option('developer')
  add_project_arguments('-Wall', '-Wextra', '-Wpedantic', '-Wconversion', '-Wshadow', '-Werror', language: 'cpp')
endif

# A static program starts in a third of the time, which is most of what one file costs.
static = not get_option('static').disabled() and get_option('b_sanitize') == 'none'
if static and get_option('static').auto()
  static = cpp.links('int main() {}', args: ['-static', '-lyaml-cpp', '-lminizip', '-lz'], name: 'static libraries')
endif

libraries = [dependency('threads')]
foreach name : ['yaml-cpp', 'minizip', 'zlib']
  libraries += dependency(name, static: static, include_type: 'system')
endforeach
foreach name : ['RapidJSON', 'cxxopts']
  libraries += dependency(name, include_type: 'system')
endforeach
# Used as headers only, since distributions ship no static library of it.
libraries += dependency('tomlplusplus', include_type: 'system').partial_dependency(
  compile_args: true, includes: true)

subdir('src')

program = executable('trainargs', 'src/cli/main.cc',
  dependencies: core,
  link_args: static ? ['-static', '-Wl,--gc-sections'] : [],
  install: true)

subdir('packaging')
if get_option('developer')
  subdir('tests')
endif
