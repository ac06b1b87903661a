"""One node of a Dask cluster on loopback: `python dask_node.py PROTOCOL [SCHEDULER]`.

It prints its address once it is ready, and ends with its standard input. Workers get no nanny,
so a killed one stays dead.
"""

import asyncio
import os
import sys

from distributed import Scheduler, Worker


async def main(protocol, scheduler=None):
    on_loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "dashboard": False}
    if scheduler:
        node = await Worker(scheduler, nthreads=1, protocol=protocol, **on_loopback)
    else:
        node = await Scheduler(port=0, protocol=protocol, **on_loopback)
    print(node.address, flush=True)
    await asyncio.to_thread(sys.stdin.read)
    os._exit(0)


asyncio.run(main(*sys.argv[1:]))
