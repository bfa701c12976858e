/** What a link shows when its graph is gone. */
import { Unlink } from "lucide-react";
import { useStatus } from "@/api/status";
import { Button, Empty, Loading } from "@/ui";

interface Props {
  title: string;
  /** Forget the link. Left out when there is nothing else to open. */
  onLeave?(): void;
}

export function MissingGraph({ title, onLeave }: Props) {
  if (useStatus()?.loading !== false) return <Loading />;
  return (
    <Empty
      icon={Unlink}
      title={title}
      action={onLeave && <Button onClick={onLeave}>Open another graph</Button>}
    >
      Its file or run was removed or renamed, or the link is for another log folder.
    </Empty>
  );
}
