/** A chart for each scalar tag: first the pinned ones, the main results, and those that the runs' layouts ask for. */
import { TagGate, TagSearch, useTagSearch, useTags } from "@/runs/tags";
import { CardGrid, Loading, Toolbar } from "@/ui";
import { ChartCard, FullChart } from "./ChartCard";
import { AxisControls, DownloadMenu, Narrowings, Options } from "./Controls";
import { DerivedCurve } from "./DerivedCurve";
import { GroupControl } from "./GroupControl";
import styles from "./scalars.module.css";
import { useCardSize } from "./settings";
import { GroupingContext, useGrouping } from "./useGrouping";
import { useSections } from "./useSections";

const CARDS = {
  small: { minCardWidth: 250, cardHeight: 200 },
  medium: { minCardWidth: 340, cardHeight: 280 },
  large: { minCardWidth: 520, cardHeight: 400 },
};

export function ScalarsView() {
  const tags = useTags("scalar");
  const [search] = useTagSearch();
  const [size] = useCardSize();
  const { ready, leading, charts, opened } = useSections(tags);
  return (
    <GroupingContext value={useGrouping()}>
      <Toolbar className={styles.toolbar}>
        <TagSearch />
        <AxisControls />
        <GroupControl />
        <div className={styles.end}>
          <DerivedCurve tags={tags.all ?? []} />
          <Options />
          <DownloadMenu tags={search ? tags.matching : undefined} />
        </div>
      </Toolbar>
      <div className={styles.narrowings}>
        <Narrowings />
      </div>
      <TagGate tags={tags} noun="scalars">
        {ready ? (
          <CardGrid
            {...CARDS[size]}
            items={charts}
            leading={leading}
            tagOf={({ id }) => id}
            renderCard={(chart) => <ChartCard chart={chart} />}
          />
        ) : (
          <Loading />
        )}
      </TagGate>
      {opened && (
        <FullChart
          key={opened.id}
          chart={opened}
          controls={
            <>
              <AxisControls />
              <Narrowings />
            </>
          }
        />
      )}
    </GroupingContext>
  );
}
