- id: trainargs-check
  name: trainargs check
  description: Validates Trainer arguments, FSDP configs, launch scripts, Python and notebooks. Builds trainargs once.
  language: script
  entry: tools/hook.sh check --hook
  files: \.(bin|json|ya?ml|sh|bash|sbatch|slurm|mdx?|py|ipynb)$
  require_serial: true

- id: trainargs-migrate
  name: trainargs migrate
  description: Writes training_args.json beside each training_args.bin. Builds trainargs once.
  language: script
  entry: tools/hook.sh migrate --exit-on-write
  files: (^|/)training_args\.bin$
  require_serial: true

# The shell turns death by a signal, which pre-commit 3.0 takes for a pass, into an exit code.
- id: trainargs-check-system
  name: trainargs check
  description: Validates Trainer arguments, FSDP configs, launch scripts, Python and notebooks with the trainargs on PATH.
  language: system
  entry: sh -c 'trainargs check --hook "$@"; exit $?' trainargs
  files: \.(bin|json|ya?ml|sh|bash|sbatch|slurm|mdx?|py|ipynb)$
  require_serial: true

- id: trainargs-migrate-system
  name: trainargs migrate
  description: Writes training_args.json beside each training_args.bin with the trainargs on PATH.
  language: system
  entry: sh -c 'trainargs migrate --exit-on-write "$@"; exit $?' trainargs
  files: (^|/)training_args\.bin$
  require_serial: true

# These install the released wheel of this version: see packaging/backend. Python does the shell's
# part here, since Windows has none.
- id: trainargs-check-wheel
  name: trainargs check
  description: Validates Trainer arguments, FSDP configs, launch scripts, Python and notebooks. Installs the wheel.
  language: python
  additional_dependencies: &released [--config-settings=released=yes, --no-build-isolation, --only-binary=trainargs]
  entry: python -I -c 'import subprocess, sys; sys.exit(subprocess.call(sys.argv[1:]))' trainargs check --hook
  files: \.(bin|json|ya?ml|sh|bash|sbatch|slurm|mdx?|py|ipynb)$
  require_serial: true

- id: trainargs-migrate-wheel
  name: trainargs migrate
  description: Writes training_args.json beside each training_args.bin. Installs the wheel.
  language: python
  additional_dependencies: *released
  entry: python -I -c 'import subprocess, sys; sys.exit(subprocess.call(sys.argv[1:]))' trainargs migrate --exit-on-write
  files: (^|/)training_args\.bin$
  require_serial: true
