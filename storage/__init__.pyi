from .dataset import Dataset as Dataset
from .dataset import Reading as Reading
from .files.future import read_future as read_future
from .files.writing import panel_frame as panel_frame
from .files.writing import write_table as write_table
from .m3 import M3_NAMES as M3_NAMES
from .sources import read_data as read_data
