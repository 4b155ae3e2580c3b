//! One draw of a triangle list, with Direct3D's orientation, no culling and the depth test `less`.
//!
//! The targets start as their buffers' data. Varyings link by their packed row and column, as they
//! do in Direct3D, so signatures that do not match give wrong pixels.

use crate::buffer::Buffer;
use crate::descriptors::Resources;
use crate::device::Device;
use crate::failure::{Result, broken};
use crate::pipeline::{Class, Pipeline, Place, Resource, Source};
use crate::scalar::Format;
use crate::upload::{Texture, texel_format};
use crate::yaml::Node;
use ash::vk;

/// A pipeline's `Bindings`. Buffers and targets are indices into its resources.
pub struct Draw {
    pub attributes: Vec<Attribute>,
    /// Whether the result is the first output plus the second output times the target.
    pub dual_source: bool,
    vertices: Option<usize>,
    stride: u32,
    vertex_count: u32,
    instance_count: u32,
    colors: Vec<usize>,
    depth: Option<usize>,
}

pub struct Attribute {
    /// The name with its index.
    pub semantic: String,
    format: vk::Format,
    offset: u32,
    end: u32,
}

impl Attribute {
    fn parse(node: &Node) -> Result<Self> {
        let (name, format) = (node.text("Name")?, Format::named(node.text("Format")?)?);
        let (channels, offset) = (node.value("Channels")?, node.value("Offset")?);
        let index = if name.ends_with(|last: char| last.is_ascii_digit()) { "" } else { "0" };
        Ok(Self {
            semantic: format!("{name}{index}"),
            format: texel_format(format, channels, false)?,
            offset,
            end: offset + (channels * format.bytes) as u32,
        })
    }
}

impl Draw {
    /// Adds the vertex buffer and the targets to the pipeline's resources.
    pub fn parse(node: &Node, pipeline: &mut Pipeline) -> Result<Self> {
        let attributes = node.list("VertexAttributes")?.iter().map(Attribute::parse);
        let attributes = attributes.collect::<Result<Vec<_>>>()?;
        let stride = attributes.iter().map(|attribute| attribute.end).max().unwrap_or(1);
        let index = |name: &Node| Buffer::index_of(&pipeline.buffers, name.as_text()?);
        let vertices = node.find("VertexBuffer").map(index).transpose()?;
        let depth = node.find("DepthBuffer").map(index).transpose()?;
        let colors = node.find("RenderTarget").into_iter().chain(node.list("RenderTargets")?);
        let colors = colors.map(index).collect::<Result<Vec<_>>>()?;
        if colors.is_empty() {
            return Err(broken!("pipeline: RenderTarget is missing"));
        }
        let bytes = vertices.map_or(0, |index| pipeline.buffers[index].elements[0].len() as u32);

        let mut add = |class, source| {
            pipeline.resources.push(Resource {
                class,
                source,
                has_counter: false,
                place: Place::Root,
            });
            pipeline.resources.len() - 1
        };
        let vertices = vertices.map(|index| add(Class::Srv, Source::Buffer(index)));
        let mut add_target =
            |index| add(Class::Uav, Source::Texture(index, vk::ImageViewType::TYPE_2D));
        Ok(Self {
            attributes,
            dual_source: node.value_or("DualSourceBlending", false)?,
            vertices,
            stride,
            vertex_count: node.value_or("VertexCount", bytes / stride)?,
            instance_count: node.value_or("InstanceCount", 1)?,
            depth: depth.map(&mut add_target),
            colors: colors.into_iter().map(add_target).collect(),
        })
    }

    fn area(&self, resources: &Resources) -> vk::Rect2D {
        let vk::Extent3D { width, height, .. } =
            target(resources, self.colors[0]).regions[0].image_extent;
        vk::Extent2D { width, height }.into()
    }

    pub fn compile(
        &self,
        device: &Device,
        resources: &Resources,
        stages: &[vk::PipelineShaderStageCreateInfo],
        layout: vk::PipelineLayout,
    ) -> std::result::Result<Vec<vk::Pipeline>, (Vec<vk::Pipeline>, vk::Result)> {
        let buffers = [vk::VertexInputBindingDescription::default().stride(self.stride)];
        let attributes =
            (0..).zip(&self.attributes).map(|(location, &Attribute { format, offset, .. })| {
                vk::VertexInputAttributeDescription { location, binding: 0, format, offset }
            });
        let attributes: Vec<_> = attributes.collect();
        let input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&buffers[..usize::from(self.vertices.is_some())])
            .vertex_attribute_descriptions(&attributes);
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(vk::PrimitiveTopology::TRIANGLE_LIST);

        let areas = [self.area(resources)];
        let (width, height) = (areas[0].extent.width as f32, areas[0].extent.height as f32);
        let upside_down =
            [vk::Viewport::default().y(height).width(width).height(-height).max_depth(1.0)];
        let viewport =
            vk::PipelineViewportStateCreateInfo::default().viewports(&upside_down).scissors(&areas);
        let rasterizer = vk::PipelineRasterizationStateCreateInfo::default()
            .front_face(vk::FrontFace::CLOCKWISE)
            .line_width(1.0);
        let samples = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(self.depth.is_some())
            .depth_write_enable(true)
            .depth_compare_op(vk::CompareOp::LESS);

        let blend = vk::PipelineColorBlendAttachmentState::default()
            .color_write_mask(vk::ColorComponentFlags::RGBA)
            .blend_enable(self.dual_source)
            .src_color_blend_factor(vk::BlendFactor::ONE)
            .src_alpha_blend_factor(vk::BlendFactor::ONE)
            .dst_color_blend_factor(vk::BlendFactor::SRC1_COLOR)
            .dst_alpha_blend_factor(vk::BlendFactor::SRC1_ALPHA);
        let blends = vec![blend; self.colors.len()];
        let blending = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);
        let format = |&index: &usize| target(resources, index).format;
        let formats: Vec<_> = self.colors.iter().map(format).collect();
        let mut rendering = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(&formats)
            .depth_attachment_format(self.depth.as_ref().map(format).unwrap_or_default());

        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(stages)
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&rasterizer)
            .multisample_state(&samples)
            .depth_stencil_state(&depth)
            .color_blend_state(&blending)
            .layout(layout)
            .push_next(&mut rendering);
        // SAFETY: a plain Vulkan call.
        unsafe { device.vk.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None) }
    }

    pub fn record(
        &self,
        device: &Device,
        resources: &Resources,
        commands: vk::CommandBuffer,
    ) -> Result<()> {
        let attachment = |&index: &usize| -> Result<_> {
            let texture = target(resources, index);
            let view = texture.view(device, texture.format)?;
            Ok(vk::RenderingAttachmentInfo::default()
                .image_view(view)
                .image_layout(vk::ImageLayout::GENERAL))
        };
        let colors = self.colors.iter().map(attachment).collect::<Result<Vec<_>>>()?;
        let depth = self.depth.as_ref().map(attachment).transpose()?.unwrap_or_default();
        let info = vk::RenderingInfo::default()
            .render_area(self.area(resources))
            .layer_count(1)
            .color_attachments(&colors)
            .depth_attachment(&depth);
        // SAFETY: plain Vulkan calls on a command buffer that is recording.
        unsafe {
            device.vk.cmd_begin_rendering(commands, &info);
            if let Some(index) = self.vertices {
                device.vk.cmd_bind_vertex_buffers(
                    commands,
                    0,
                    &[resources.0[index][0].contents.buffer],
                    &[0],
                );
            }
            device.vk.cmd_draw(commands, self.vertex_count, self.instance_count, 0, 0);
            device.vk.cmd_end_rendering(commands);
        }
        Ok(())
    }
}

fn target(resources: &Resources, index: usize) -> &Texture {
    resources.0[index][0].texture.as_ref().expect("a target is a texture")
}
