// The way back from an item, and on to its neighbours in the list that it was opened from.
import { useLocation, useNavigate, useRouter } from "@tanstack/react-router";
import { ArrowLeft, ChevronDown, ChevronUp } from "lucide-react";
import { useEffect } from "react";
import { Button } from "../../design/button.tsx";
import { Row } from "../../design/layout.tsx";
import { Failure } from "../../design/states.tsx";
import { KeysButton, useKeys } from "../keys.tsx";
import type { ListSource } from "../list/pages.ts";
import { findPlace, type Origin, type Place } from "../list/places.ts";
import { useEntries, useTrail } from "../list/use-trail.ts";
import styles from "./item-view.module.css";

function Neighbours({ place, origin, id }: { place: Place; origin: Origin; id: number }) {
  const navigate = useNavigate();
  const { index } = origin;
  const { entryAt, failed } = useEntries(useTrail(place), index - 1, index + 1);
  // The list may have taken in new entries since, and then no longer has the item at this index.
  const isInPlace = entryAt(index)?.item.id === id;
  useEffect(() => {
    if (isInPlace) place.opened = index;
  }, [place, index, isInPlace]);
  const entryBy = (step: number) => (isInPlace ? entryAt(index + step) : undefined);
  function go(step: number): void {
    const entry = entryBy(step);
    if (!entry) return;
    // Replacing keeps the list one step back, however many items are read.
    navigate({
      to: "/spiders/$spider/items/$id",
      params: { spider: entry.spider, id: `${entry.item.id}` },
      search: true,
      state: { origin: { ...origin, index: index + step } },
      replace: true,
    });
  }
  useKeys({ j: () => go(1), k: () => go(-1) });
  return (
    <>
      <Failure error={failed?.error} retry={failed?.refetch} />
      <Button variant="quiet" icon={ChevronUp} label="Previous item" disabled={!entryBy(-1)} onClick={() => go(-1)} />
      <Button variant="quiet" icon={ChevronDown} label="Next item" disabled={!entryBy(1)} onClick={() => go(1)} />
    </>
  );
}

const nameOf = ({ route }: ListSource) => (route === "GET /search" ? "Back to the results" : "Back to the list");

export function ItemBar({ spider, id }: { spider: string; id: number }) {
  const router = useRouter();
  const origin = useLocation({ select: ({ state }) => state.origin });
  const place = findPlace(origin?.list);
  const leave = () => (place ? router.history.back() : router.navigate({ to: "/spiders/$spider", params: { spider } }));
  useKeys({ u: leave });
  return (
    <Row gap={1} className={styles.bar}>
      <Button variant="quiet" icon={ArrowLeft} className={styles.back} onClick={leave}>
        {place ? nameOf(place.source) : "All items"}
      </Button>
      {place && origin && <Neighbours key={origin.list} place={place} origin={origin} id={id} />}
      <KeysButton />
    </Row>
  );
}
