from .dataset import Dataset as Dataset
from .dataset import Reading as Reading
from .m3 import M3_NAMES as M3_NAMES
from .sources import read_data as read_data
