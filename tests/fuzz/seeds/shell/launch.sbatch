#!/bin/bash
#SBATCH --gpus=4
export OUT=runs/a LR='2e-5'
EXTRA="--bf16 True --seed ${SEED:-1}"
ARGS=(--max_steps 10 "--run_name=$OUT")
if [ -n "$1" ]; then LR=$1; else LR=$((1 + 2)); fi
for i in 1 2; do
  CUDA_VISIBLE_DEVICES=0 torchrun --nproc_per_node=4 train.py --output_dir "${OUT}/$i" \
    --learning_rate $LR --fsdp "full_shard auto_wrap" $EXTRA "${ARGS[@]}" 2>&1 | tee log &
done
cat <<END > note.txt
$(date) `pwd`
END
run() { srun accelerate launch --config_file=a.yaml -m pkg.train --warmup_ratio -1 $'a\n'; }
case $1 in a) python3 -u -m torch.distributed.run train.py --no_bf16 ;; esac
deepspeed --num_gpus 2 train.py --deepspeed '{"a": 1}' && (bash -c "python t.py --seed 1")
N=$(( (SLURM_NNODES + 1) * ${SLURM_GPUS_ON_NODE} / 2 ))
CUDA_VISIBLE_DEVICES=0,1 deepspeed -i a:0,1@b:2 -H<HOSTS> fit.py --seed $(expr $N \* 2) --save_strategy no
accelerate launch -t3 --use_fsdp --fsdp_version=2 fit.py --num_generations 3 --save_only_model --seed 1
A=$[2*(3+1)]; let A=A+1; ((A++)); declare -i B=2*4
echo $'a\'b' $"c"
