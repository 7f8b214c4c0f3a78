"""`python -m tests.bots.discord.on_loopback PORT [OPTION...]` is the bot, aimed at a fake."""

import asyncio
import os
import sys
from pathlib import Path

import yarl
from discord.gateway import DiscordWebSocket
from discord.http import Route

from plangrec_bots.discord.cli import main


def aim_at(port):
    """Replace both of the addresses that discord.py knows."""
    Route.BASE = f"http://127.0.0.1:{port}"
    DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://127.0.0.1:{port}/gateway")


async def spawn(port, token, *options):
    """Start the bot in a process of its own, with its log on a pipe."""
    return await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "tests.bots.discord.on_loopback", str(port), *map(str, options)),
        cwd=Path(__file__).parents[3],
        env=os.environ | {"DISCORD_TOKEN": token},
        stderr=asyncio.subprocess.PIPE,
    )


async def wait_until_ready(process):
    """Read the log up to the first shard's readiness."""
    log = b""
    async with asyncio.timeout(120):
        while b"is ready" not in log:
            line = await process.stderr.readline()
            if not line:
                raise RuntimeError(f"the bot ended early:\n{log.decode()}")
            log += line
    return log.decode()


if __name__ == "__main__":
    aim_at(int(sys.argv.pop(1)))
    main()
