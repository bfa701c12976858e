/** What a link shows when the thing that it names is gone, in place of opening another. */
import { Unlink } from "lucide-react";
import { useStatus } from "@/api/status";
import { Button, Empty, Loading } from "@/ui";

interface Props {
  what: string;
  title?: string;
  /** Forget the link. Left out when there is nothing else to open. */
  onLeave?(): void;
}

export function Gone({ what, title = `This ${what} no longer exists`, onLeave }: Props) {
  if (useStatus()?.loading !== false) return <Loading />;
  return (
    <Empty
      icon={Unlink}
      title={title}
      action={onLeave && <Button onClick={onLeave}>Open another {what}</Button>}
    >
      Its file or run was removed or renamed, or the link is for another log folder.
    </Empty>
  );
}
