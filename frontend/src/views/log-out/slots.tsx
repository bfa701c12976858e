import { LogOut } from "lucide-react";
import { useStatus } from "@/api/status";
import { defineSlots } from "@/app/view";
import { IconButton } from "@/ui";

function LogOutButton() {
  return (
    useStatus()?.needs_token && (
      <form method="post" action="logout">
        <IconButton type="submit" icon={LogOut} label="Log out" />
      </form>
    )
  );
}

export default defineSlots({ HeaderItem: LogOutButton });
