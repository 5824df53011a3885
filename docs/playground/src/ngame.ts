// The one script that a page needs for `<ngame-board>`.

import { defineBoard } from "./board";

defineBoard();
