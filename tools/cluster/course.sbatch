#!/bin/sh
# Runs the course as one Slurm job, so that it waits in the queue once and not for each program.
# On the login node, in the checkout, with BACKEND and ARCH in site.mk:
#
#   make
#   sbatch --account=my_project --partition=gpu tools/cluster/course.sbatch
#
# Words after the script's name go to make in place of "run": course.sbatch test
#
#SBATCH --job-name=hip-lessons
#SBATCH --output=hip-lessons-%j.log
#SBATCH --nodes=1
#SBATCH --ntasks=2
#SBATCH --cpus-per-task=4
#SBATCH --gpus=1
#SBATCH --mem=16G
#SBATCH --time=20
set -eu

# Load the modules that you built with here, such as: module load rocm openmpi

cd "${SLURM_SUBMIT_DIR:-.}"
if [ ! -f tools/launch ]; then
  echo "Submit this job from the top folder of the hip-lessons checkout." >&2
  exit 2
fi
[ $# -gt 0 ] || set -- run

# This script already runs on the GPU's node, so the launchers of site.mk are not needed. Lesson 10
# is started by mpirun, or by srun where the MPI has no mpirun, as on a Cray.
exec make LAUNCHER= MPI_LAUNCHER= RANKS="${SLURM_NTASKS:-2}" "$@"
