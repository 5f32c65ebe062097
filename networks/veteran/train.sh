#!/bin/sh
# Makes veteran.safetensors in the working folder, the same to the byte on any machine:
#   sh networks/veteran/train.sh [OPTIONS OF train, such as --threads 1]
set -e
here=$(dirname "$0")
partners="tactical,$here/sparring.js,$here/dodger.js,$here/charger.js"

train() {
  enfilade train "$here/battle.json" --env battles=24 --score-episodes 0 \
    --mix "tanks=$sizes" --mix "map.generate=$maps" \
    --mix tickRate=10,10,10,15,30,30,60 \
    --mix types.default.health=60,60,60,100,225,300,375 \
    --mix types.default.speed=4.5,5.25,6,6,6,6.75,7.5 \
    --mix types.default.attackRange=22,26,30,30,30,34,38 \
    --mix types.default.sight.range=22,26,30,30,30,34,38 \
    --mix types.default.sight.angle=120,120,240 \
    --mix types.default.aim=direct,lead \
    --env rewards.teamSpirit=0 --env rewards.kill=0.6 --entropy-weight 0 "$@"
}

# In battles of all sizes, it learns from the teacher, which never quite lets go.
sizes=4..24:2,6..16:2,6..16:2,6..16:2,8..12:2,30..80:10,100,400
maps=null,null,scatter,city,city,maze
drill() {
  train --env advice=skirmish --rewards "$here/neighbourly.js" --env rewards.hurt=-0.006 --env rewards.death=-0.3 \
    --team-weight 0.5 --lambda 0.9 "$@"
}
drill --out recruit.safetensors --against "$partners" --steps 6e6 --imitation 6e6 --round-steps 3e6 --gamma 0.97 \
  --hidden 48,32 --activation relu --env every=1 \
  --env observe.friends=5 --env observe.rays=4 --env observe.counts=true --env observe.headings=true "$@"

partners="$partners,$here/../streets-v1.safetensors"
drill --out regular.safetensors --from recruit.safetensors --against "$partners" --league \
  --steps 2.4e7 --imitation 2.4e7 --round-steps 1.5e6 --batch 16384 --learning-rate 0.001 --gamma 0.98 "$@"

partners="$partners,$here/../even-v1.safetensors"
maps=null,scatter,city,city
campaign() {
  train --against "$partners" --league --rewards "$here/self-reliant.js" --env rewards.hurt=-0.008 \
    --env rewards.death=-0.4 --team-weight 1.5 --lambda 0.93 --round-steps 1e6 --batch 16384 --gamma 0.98 "$@"
}

# Then it learns alone, in small battles. In large ones it would learn to hang back, and the army would lose.
sizes=4,6,8,10,10,10,12
campaign --out seasoned.safetensors --from regular.safetensors --steps 1e7 --learning-rate 0.0006 "$@"

# A few large battles, with the teacher at its side, bring back what it has forgotten of those. Unless it meets `advance`
# here, it loses to a dense line that stands and fires.
partners="$partners,advance"
sizes=4..12:2,6..12:2,6..12:2,6..12:2,6..12:2,8..12:2,8..12:2,8..12:2,10,10,10,10,10,10,10,10,10,10,12,12,12,12,12,12,12,12,12,12,300
campaign --out noisy.safetensors --from seasoned.safetensors --steps 8e6 --learning-rate 0.0005 \
  --army-advice 0.08 --env advice=skirmish "$@"

node "$here/set-noise.js" noisy.safetensors veteran.safetensors
