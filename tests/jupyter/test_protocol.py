"""Jupyter's conformance suite. The kernel has no pager and never clears output."""

import jupyter_kernel_test
from jupyter_kernel_test.msgspec_v5 import validate_message


class Protocol(jupyter_kernel_test.KernelTests):
    kernel_name = "orthofit"
    language_name = "orthofit"
    file_extension = ".ofit"

    code_hello_world = 'print "hello, world"'
    code_stderr = "time a = 1"
    code_generate_error = "error nodes=gauss(3) degree=5 sigma=1"
    code_inspect_sample = "gauss"
    code_history_pattern = "6?7*"
    supported_history_operations = ("tail", "range", "search")

    def setUp(self):
        self.completion_samples = [
            {"text": "ampl", "matches": ["amplification"]},
            {"text": "nodes ga", "matches": ["gauss"]},
            {"text": "gauss 5 o", "matches": ["of=", "on="]},
        ]
        self.complete_code_samples = ["", "1", "nodes gauss 5", "f(t) = {\n  t\n}"]
        self.incomplete_code_samples = ["for k in 1..3 {", "a = 1 +", "[1, 2,"]
        self.invalid_code_samples = ["2x", "a = )", 'print "open']
        self.code_execute_result = [
            {"code": "6*7", "result": "42"},
            {"code": "1..3", "result": "[1, 2, 3]"},
            {"code": "table k^2 for k in 1..3", "mime": "text/html"},
            {"code": "error nodes=gauss(3) degree=2 sigma=1", "mime": "text/html"},
        ]
        self.code_display_data = [{"code": "plot sin(x)", "mime": "image/png"}]

    def test_comm_info(self):
        self.flush_channels()
        request = self.kc.comm_info()
        reply = self.get_non_kernel_info_reply(timeout=15)
        validate_message(reply, "comm_info_reply", request)
        self.assertEqual(reply["content"]["comms"], {})

    def test_restart_forgets_the_variables(self):
        self.flush_channels()
        self.execute_helper("kept = 1")
        self.km.restart_kernel()
        self.kc.wait_for_ready(timeout=60)
        self.flush_channels()
        reply, _ = self.execute_helper("kept")
        self.assertEqual(reply["content"]["status"], "error")
        self.assertEqual(reply["content"]["execution_count"], 1)
