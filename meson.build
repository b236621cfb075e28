# The unity build compiles each folder of src/ as one file, in a fraction of the time.
project('trainargs', 'cpp',
  version: '2.0.0',
  license: 'Apache-2.0',
  meson_version: '>=1.0',
  default_options: ['cpp_std=c++20', 'buildtype=release', 'optimization=2', 'b_ndebug=if-release',
                    'b_staticpic=false', 'unity=on', 'unity_size=1000'])

if get_option('wheel')
  subdir('python')
endif

if get_option('prebuilt') != ''
  install_data(get_option('prebuilt'), install_dir: get_option('bindir'), install_mode: 'rwxr-xr-x')
  subdir_done()
endif

# For tools/catalog. The Python that runs pip comes first, since a cluster's python3 may be older.
python_needed = '>=3.10'
if get_option('wheel')
  python = import('python').find_installation()
  if python.language_version().version_compare(python_needed)
    meson.override_find_program('python3', python)
  endif
endif
find_program('python3', version: python_needed)

cpp = meson.get_compiler('cpp')
is_windows = host_machine.system() == 'windows'

# Only for developers, so that a newer compiler never breaks a user's build.
if get_option('developer')
  add_project_arguments('-Wall', '-Wextra', '-Wpedantic', '-Wconversion', '-Wshadow', '-Werror', language: 'cpp')
elif cpp.get_id() == 'gcc'
  # In a whole folder, GCC would use up its allowance before it has inlined the smallest helpers.
  add_project_arguments('--param=inline-unit-growth=100', language: 'cpp')
endif

# On Arm, a fused multiply and add would round otherwise than Python does.
if host_machine.cpu_family() != 'x86_64'
  add_project_arguments('-ffp-contract=off', language: 'cpp')
endif

# With zig's headers for macOS, <cfloat> defines nothing once <cmath> has been included.
if host_machine.system() == 'darwin'
  add_project_arguments('-include', 'cfloat', language: 'cpp')
endif

# A static program starts in a third of the time, which is most of what one file costs.
static = not get_option('static').disabled() and get_option('b_sanitize') == 'none'
if static and get_option('static').auto() and not is_windows
  static = cpp.links('int main() {}', args: ['-static', '-lyaml-cpp', '-lminizip', '-lz'], name: 'static libraries')
endif

# What the system lacks comes from subprojects/.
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
# It has no file for pkg-config.
if get_option('wrap_mode') == 'forcefallback' or not cpp.has_header('utf8.h')
  libraries += subproject('utfcpp').get_variable('utfcpp_dep').as_system()
endif

list_sources = [find_program('python3'), '-B', files('tools/sources.py')]
subdir('src')

link_args = static ? ['-static', '-Wl,--gc-sections'] : []
if is_windows
  link_args += '-Wl,--stack,8388608'  # os::kStackBytes, for the main thread
endif
program = executable('trainargs', 'src/cli/main.cc',
  dependencies: core,
  link_args: link_args,
  override_options: ['unity=off'],
  install: true)

if not get_option('wheel')
  subdir('packaging')
endif
if get_option('developer')
  subdir('tests')
endif
