"""What a user does in Galaxy, through its API: upload, run a tool or a workflow, and download."""

import contextlib
import io
import time
import zipfile
from collections import Counter

import yaml
from bioblend.util import attach_file

from platforms.support import ROOT

DATATYPES = {".bam": "bam", ".fa.gz": "fasta.gz", ".fa": "fasta", ".bed": "bed", ".json": "json"}
DATATYPES |= {".tsv": "tabular", ".tsv.gz": "tabular.gz", ".vcf": "vcf", ".ped": "tabular"}
DATATYPES |= {".txt": "txt"}


class User:
    def __init__(self, api):
        self.api, self.uploads = api, {}
        self.history = api.histories.create_history("uploads")["id"]

    def dataset(self, path):
        if path not in self.uploads:
            target = {
                "src": "files",
                "name": path.name,
                "ext": next(kind for end, kind in DATATYPES.items() if path.name.endswith(end)),
                "auto_decompress": False,
            }
            request = {
                "history_id": self.history,
                "targets": [{"destination": {"type": "hdas"}, "elements": [target]}],
            }
            file = attach_file(str(path))
            with contextlib.closing(file):
                request["files_0|file_data"] = file
                answer = self.api.make_post_request(
                    f"{self.api.url}/tools/fetch", request, files_attached=True
                )
            self.uploads[path] = answer["outputs"][0]["id"]
            self.api.datasets.wait_for_dataset(self.uploads[path], interval=0.5)
        return {"src": "hda", "id": self.uploads[path]}

    def collection(self, files):
        elements = [{"name": name, **self.dataset(path)} for name, path in files.items()]
        description = {"name": "samples", "collection_type": "list", "element_identifiers": elements}
        return {
            "src": "hdca",
            "id": self.api.histories.create_dataset_collection(self.history, description)["id"],
        }

    def run(self, tool, fields):
        """A finished job, whose `outputs` are by name."""
        (job,) = self.api.tools.run_tool(self.history, tool, fields)["jobs"]
        self.api.jobs.wait_for_job(job["id"], interval=0.2, check=False)
        job = self.api.jobs.show_job(job["id"], full_details=True)
        assert job["state"] == "ok", job["stderr"]
        return job

    def invoke(self, workflow, inputs):
        text = (ROOT / f"galaxy/workflows/{workflow}.gxwf.yml").read_text()
        imported = self.api.workflows.import_workflow_dict(yaml.safe_load(text))
        given = {
            label: self.collection(files) if isinstance(files, dict) else self.dataset(files)
            for label, files in inputs.items()
        }
        return self.api.workflows.invoke_workflow(
            imported["id"], given, history_name=workflow, inputs_by="name"
        )

    def finish(self, invocation, failures=0):
        """The finished invocation, all of whose other jobs must have succeeded."""
        for _ in range(450):
            shown = self.api.invocations.show_invocation(invocation["id"])
            jobs = self.api.jobs.get_jobs(history_id=shown["history_id"])
            states = Counter(job["state"] for job in jobs) - Counter(error=failures)
            if "error" in states or (shown["state"] not in ("new", "ready") and states.keys() <= {"ok"}):
                break
            time.sleep(2)
        jobs = [self.api.jobs.show_job(job["id"], full_details=True) for job in jobs]
        failed = [(job["tool_id"], job["stderr"]) for job in jobs if job["state"] == "error"]
        assert len(failed) == failures, failed
        assert states.keys() == {"ok"} and shown["state"] in ("scheduled", "completed"), shown["messages"]
        return shown

    def download(self, dataset):
        """Galaxy sends a web page in a ZIP archive."""
        data = self.api.datasets.download_dataset(dataset)
        if not data.startswith(b"PK\x03\x04"):
            return data
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            (name,) = archive.namelist()
            return archive.read(name)

    def output(self, invocation, label, sample=None):
        if sample is None:
            return self.download(invocation["outputs"][label]["id"])
        collection = self.api.dataset_collections.show_dataset_collection(
            invocation["output_collections"][label]["id"]
        )
        (element,) = (entry for entry in collection["elements"] if entry["element_identifier"] == sample)
        return self.download(element["object"]["id"])
