import asyncio

from crawler.engine.workers.executor import AsyncExecutor
from crawler.engine.workers.messages import Order
from crawler.engine.workers.worker import Worker, WorkerConfig
from crawler.model import Job
from crawler.page.extract import ExtractOptions
from crawler.settings.crawl import Network
from crawler.urls.site import Site
from tests.support.site import Reply, page


def test_work_goes_on_if_the_answer_to_a_refusal_meets_another_record(serve):
    site = serve({"/busy": Reply(status=503), "/late": page(), "/next": page()})
    jobs = [Job(n, site.origin + path) for n, path in enumerate(["/busy", "/late", "/next"])]

    async def tickets():
        records = asyncio.Queue()
        has_reported = asyncio.Event()

        class LateWorker(Worker):
            async def visit(self, job):
                record = await super().visit(job)
                if job is jobs[1]:
                    await has_reported.wait()
                    # The order arrives after this record, and before its report.
                    asyncio.get_running_loop().call_soon(executor.send, Order(2, [], 2, 0, 0, []))
                return record

        def deliver(report):
            has_reported.set()
            for record in report.records:
                records.put_nowait(record.ticket)

        executor = AsyncExecutor(
            LateWorker(WorkerConfig(Site(site.url), Network(), ExtractOptions())), deliver
        )
        executor.send(Order(1, jobs, 2, 0, 0, []))
        try:
            return [await asyncio.wait_for(records.get(), 10) for _ in jobs]
        finally:
            await executor.close()

    assert asyncio.run(tickets()) == [0, 1, 2]
