"""All that a caller can ask for, over any transport.

Every method takes the calling `User`, and blocks. Another user's record is `NoSuchRecord`. Each transport
turns what a method raises into an answer, through `refusal_for`.
"""

from appwalker.api.replies import Tester
from appwalker.client import Client
from appwalker.settings import Settings
from appwalker_services.gateway.operations.admission import Admission
from appwalker_services.gateway.operations.browsers import Browsers
from appwalker_services.gateway.operations.checkpoints import CheckpointOperations
from appwalker_services.gateway.operations.expectations import Expectations
from appwalker_services.gateway.operations.outside import Outside
from appwalker_services.gateway.operations.releases import Releases
from appwalker_services.gateway.operations.reviews import Reviews
from appwalker_services.gateway.operations.scenarios import Scenarios
from appwalker_services.gateway.operations.walks import Walks
from appwalker_services.gateway.tokens import Tokens
from appwalker_services.gateway.users import User


class Operations:
    def __init__(self, client: Client, settings: Settings) -> None:
        self.client = client
        self.settings = settings
        self.tokens = Tokens(client.archive.store)
        self.admission = Admission(client, settings)
        self.walks = Walks(client, settings, self.admission)
        self.checkpoints = CheckpointOperations(client, self.walks)
        self.browsers = Browsers(client, self.walks, self.admission)
        self.expectations = Expectations(client, self.walks)
        self.outside = Outside(client.archive, self.walks)
        self.scenarios = Scenarios(client, self.walks, self.admission)
        self.releases = Releases(client.archive, self.walks, self.scenarios)
        self.reviews = Reviews(client, settings, self.walks, self.scenarios, self.releases)

    def testers(self, user: User) -> list[Tester]:
        """The fleet's testers, which all users share."""
        return [Tester.model_validate(one, from_attributes=True) for one in self.client.roster.testers()]
