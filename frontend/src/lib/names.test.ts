import { expect, test } from "vitest";
import { nameSplitter, shortName } from "./names";

const END = "resnet50_imagenet_cosine_schedule_with_warmup";

test("a name with many telling words is cut in few places, and keeps its last ones whole", () => {
  const names = ["DQN", "SAC"].flatMap((agent) =>
    ["LunarLander", "CartPole"].flatMap((env) =>
      [1, 2].flatMap((number) =>
        [0, 100].map((seed) => `${agent}_discrete_env_${env}_version_number_${number}_seed_${seed}`),
      ),
    ),
  );
  const parts = nameSplitter(names)(names[1]);
  expect(parts).toEqual([
    { text: "DQN_discrete_env_LunarLander_", cut: "last" },
    { text: "version_number_", cut: "first" },
    { text: "1_seed_100", cut: "never" },
  ]);
});

test.each([
  ["start", [`lr0.1_${END}`, `lr0.2_${END}`]],
  ["end", [`${END}_seed0`, `${END}_seed1`]],
  ["middle", [`${END}/adam/${END}`, `${END}/sgd/${END}`]],
  ["both ends", ["0.1", "0.2"].flatMap((lr) => [0, 1, 2].map((seed) => `lr${lr}_${END}_seed${seed}`))],
])("names that differ at the %s stay apart when cut", (_, names) => {
  const partsOf = nameSplitter(names);
  const short = names.map((name) => shortName(partsOf(name), 20));
  expect(new Set(short).size).toBe(names.length);
  expect(short.map(({ length }) => length)).toEqual(names.map(() => 20));
  expect(names.map((name) => shortName(partsOf(name), 200))).toEqual(names);
});
